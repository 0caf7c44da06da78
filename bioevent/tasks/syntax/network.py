"""A Bi-LSTM with a softmax for POS tags, and the biaffine attention of Dozat and Manning (2017) for heads."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bioevent.layers.dropout import Dropout, hide_rows
from bioevent.layers.lstm import BiLSTM, Grid
from bioevent.layers.tensors import TYPICAL_SENTENCE_TOKENS, take, to_device_of
from bioevent.tasks.syntax.targets import ParserBatch, ParserVocabulary

LAYERS = 2
# Heads further away than this share one learnt preference.
MAX_DISTANCE = 20


class ParserLogits(NamedTuple):
    tags: Tensor  # [tokens, tags]
    heads: Tensor  # [tokens, longest] of each token of the same sentence. The root takes itself.
    arc_states: Tensor  # [tokens, 2, size] each token as a dependant and as a head, for `label_logits`


class ParserNetwork(nn.Module):
    def __init__(self, vocabulary: ParserVocabulary, vector_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(len(vocabulary.features), size // 2, mode="sum", padding_idx=0)
        self.lstm = BiLSTM(vector_size + size // 2, size, LAYERS, dropout)
        self.dropout = Dropout(dropout)
        self.tags = nn.Linear(2 * size, len(vocabulary.tags))
        self.arc_states = nn.Linear(2 * size, 2 * size)
        self.biaffine = nn.Linear(size, size)
        self.distances = nn.Linear(size, 2 * MAX_DISTANCE + 1)
        self.dependencies = nn.Linear(2 * size, len(vocabulary.dependencies))
        with torch.no_grad():
            self.features.weight.mul_(0.2)
        self.row_names = {name: getattr(vocabulary, name) for name in ("features", "tags", "dependencies")}

    def forward(self, batch: ParserBatch) -> ParserLogits:
        parts = [batch.vectors, self.features(batch.features)]
        if self.training:
            parts = [hide_rows(part, self.dropout.p / 2) for part in parts]
        states = self.dropout(self.lstm(torch.cat(parts, dim=1), batch.grid))
        arc_states = functional.leaky_relu(self.arc_states(states), 0.1).unflatten(1, (2, -1))
        return ParserLogits(self.tags(states), self._head_logits(arc_states, batch.grid), arc_states)

    def label_logits(self, arc_states: Tensor, heads: np.ndarray, grid: Grid) -> Tensor:
        """[tokens, dependencies], given each token's head within its sentence."""
        head_states = take(arc_states[:, 1], heads + grid.first_tokens[grid.sentences])
        return self.dependencies(torch.cat([arc_states[:, 0], head_states], dim=1))

    def loss(self, batch: ParserBatch) -> dict[str, Tensor]:
        tags, heads, arc_states = self(batch)
        logits = tags, heads, self.label_logits(arc_states, batch.targets[:, 1], batch.grid)
        gold = to_device_of(tags, batch.targets).unbind(1)
        losses = [
            functional.cross_entropy(part.float(), labels) for part, labels in zip(logits, gold, strict=True)
        ]
        return {"loss": torch.stack(losses).sum() * TYPICAL_SENTENCE_TOKENS}

    def _head_logits(self, arc_states: Tensor, grid: Grid) -> Tensor:
        dependants, heads = arc_states.unbind(1)
        queries, keys = (
            grid.pad(part, grid.forwards).transpose(0, 1) for part in (self.biaffine(dependants), heads)
        )
        pairs = queries @ keys.transpose(1, 2)  # [sentences, longest, longest]
        logits = grid.unpad(pairs.transpose(0, 1), grid.forwards)  # [tokens, longest]
        positions = np.arange(grid.shape[0])
        own_positions = np.arange(len(grid.sentences)) - grid.first_tokens[grid.sentences]
        distances = (positions - own_positions[:, None]).clip(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        logits = logits + self.distances(dependants).gather(1, to_device_of(logits, distances))
        is_padding = positions >= np.bincount(grid.sentences)[grid.sentences, None]
        return logits.masked_fill(to_device_of(logits, is_padding), -torch.inf)
