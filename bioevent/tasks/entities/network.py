"""The tagger's network: a Bi-LSTM, and a softmax over the entity types for every short run of tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bioevent.layers.dropout import Dropout, hide_rows
from bioevent.layers.embeddings import BiLSTM
from bioevent.model.batch import Grid, Tensors, join
from bioevent.model.network import TYPICAL_SENTENCE_TOKENS
from bioevent.tasks.entities import coupling

LETTERS = 128
DROPOUT = 0.3
WORD_DROPOUT = 0.15


@dataclass
class SpanExample:
    vectors: np.ndarray  # [tokens, vector size]
    features: np.ndarray  # [tokens, features] the word, its spelling, and its spacing
    letters: np.ndarray  # [tokens] of bytes
    coupling_rows: np.ndarray  # [tokens, widest] of each run, by its first token and its width
    labels: np.ndarray  # [tokens, widest]

    def __len__(self) -> int:
        return len(self.features)


@dataclass
class SpanBatch(Tensors):
    """The tokens of all sentences stand in one row. Runs are in the order of their first and last tokens."""

    grid: Grid
    vectors: Tensor  # [tokens, vector size]
    features: Tensor  # [tokens, features]
    letters: Tensor  # [distinct words, letters]
    words: Tensor  # [tokens] rows of `letters`
    boundaries: Tensor  # [tokens, 3 * coupling size] of the token, and the two pairs of tokens it is in
    first: Tensor  # [runs]
    last: Tensor  # [runs]
    names: Tensor  # [runs, coupling size]
    labels: Tensor  # [runs]

    @classmethod
    def of(cls, examples: Sequence[SpanExample], coupling_values: np.ndarray) -> "SpanBatch":
        rows = np.concatenate([example.coupling_rows for example in examples])
        room = np.concatenate([np.arange(len(example), 0, -1) for example in examples])
        first, extra = (np.arange(rows.shape[1]) < room[:, None]).nonzero()
        letters, words = np.unique(np.concatenate([e.letters for e in examples]), return_inverse=True)
        boundaries = np.column_stack([rows[:, 0], rows[:, 1], np.roll(rows[:, 1], 1)])
        return cls(
            grid=Grid.of(np.array([len(example) for example in examples])),
            vectors=join(example.vectors for example in examples).float(),
            features=join(example.features for example in examples).long(),
            letters=torch.from_numpy(letters.view(np.uint8).reshape(len(letters), -1)).long(),
            words=torch.from_numpy(words),
            boundaries=torch.from_numpy(coupling_values[boundaries]).flatten(1).float(),
            first=torch.from_numpy(first),
            last=torch.from_numpy(first + extra),
            names=torch.from_numpy(coupling_values[rows[first, extra]]).float(),
            labels=join(example.labels for example in examples)[first, extra].long(),
        )


class SpanNetwork(nn.Module):
    """Label 0 is no entity. It sees no POS tags, so text without entities never has to meet the parser."""

    def __init__(
        self, features: int, labels: int, widest: int, vector_size: int, size: int, is_coupled: bool
    ) -> None:
        super().__init__()
        half = size // 2
        self.features = nn.EmbeddingBag(features, half, mode="sum", padding_idx=0)
        self.letters = nn.Embedding(LETTERS, size // 8)
        self.letter_runs = nn.Linear(4 * (size // 8), half)
        self.boundaries = nn.Linear(3 * coupling.SIZE, half) if is_coupled else None
        self.names = nn.Linear(coupling.SIZE, half, bias=False) if is_coupled else None
        self.lstm = BiLSTM(vector_size + half * (2 + is_coupled), size, 1, DROPOUT)
        self.dropout = Dropout(DROPOUT)
        self.as_first, self.as_last = nn.Linear(2 * size, half), nn.Linear(2 * size, half)
        self.widths = nn.Embedding(widest, half)
        self.as_inside = nn.Linear(2 * size, labels)
        self.labels = nn.Linear(half, labels)
        with torch.no_grad():
            self.features.weight.mul_(0.1)
            self.widths.weight.mul_(0.1)
            self.labels.bias[0] = 5.0  # Nearly every run is no entity.

    def forward(self, batch: SpanBatch) -> Tensor:
        """Logits [runs, labels]."""
        letters = functional.pad(batch.letters, (1, 0)).unfold(1, 4, 1)  # [distinct words, places, 4]
        spelt = self.letter_runs(self.letters(letters).flatten(2)).max(dim=1).values.tanh()
        parts = [batch.vectors, self.features(batch.features), spelt.index_select(0, batch.words)]
        if self.boundaries:
            parts.append(self.boundaries(batch.boundaries))
        states = self.dropout(self.lstm(torch.cat([self._hide(part) for part in parts], dim=1), batch.grid))

        runs = self.as_first(states).index_select(0, batch.first) + self.widths(batch.last - batch.first)
        runs = runs + self.as_last(states).index_select(0, batch.last)
        if self.names:
            runs = runs + self.names(self._hide(batch.names))
        # Each token inside has its say too, or "TRAF2 and CD40" would pass for one name by its two ends.
        so_far = functional.pad(self.as_inside(states).float().cumsum(0), (0, 0, 1, 0))
        inside = so_far.index_select(0, batch.last + 1) - so_far.index_select(0, batch.first)
        return self.labels(runs.relu()) + inside

    def loss(self, batch: SpanBatch) -> Tensor:
        """Per sentence of typical length."""
        loss = functional.cross_entropy(self(batch), batch.labels, reduction="sum")
        return loss * TYPICAL_SENTENCE_TOKENS / len(batch.words)

    def _hide(self, rows: Tensor) -> Tensor:
        return hide_rows(rows, rows.new_full((len(rows),), WORD_DROPOUT)) if self.training else rows
