"""The tagger's network: a Bi-LSTM, and a softmax over the entity types for every short run of tokens."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from bioevent.layers.dropout import Dropout, hide_rows
from bioevent.layers.lstm import BiLSTM
from bioevent.layers.tensors import TYPICAL_SENTENCE_TOKENS
from bioevent.tasks.entities import coupling
from bioevent.tasks.entities.targets import SpanBatch, TaggerVocabulary

LETTERS = 128
DROPOUT = 0.2
WORD_DROPOUT = 0.15


class SpanNetwork(nn.Module):
    """Label 0 is no entity. It reads no POS tags, so sentences without entities need no parse."""

    def __init__(self, vocabulary: TaggerVocabulary, vector_size: int, size: int, is_coupled: bool) -> None:
        super().__init__()
        half, labels = size // 2, len(vocabulary.types)
        self.features = nn.EmbeddingBag(len(vocabulary.features), half, mode="sum", padding_idx=0)
        self.letters = nn.Embedding(LETTERS, size // 8)
        self.letter_runs = nn.Linear(4 * (size // 8), half)
        self.boundaries = nn.Linear(3 * coupling.SIZE, half) if is_coupled else None
        self.names = nn.Linear(coupling.SIZE, half, bias=False) if is_coupled else None
        self.lstm = BiLSTM(vector_size + half * (2 + is_coupled), size, 1, DROPOUT)
        self.dropout = Dropout(DROPOUT)
        self.as_first, self.as_last = nn.Linear(2 * size, half), nn.Linear(2 * size, half)
        self.widths = nn.Embedding(vocabulary.widest, half)
        self.as_inside = nn.Linear(2 * size, labels)
        self.labels = nn.Linear(half, labels)
        with torch.no_grad():
            self.features.weight.mul_(0.1)
            self.widths.weight.mul_(0.1)
            self.labels.bias[0] = 5.0  # Nearly every run is no entity.
        self.row_names = {
            "features": vocabulary.features,
            "widths": [str(width) for width in range(vocabulary.widest)],
            "as_inside": vocabulary.types,
            "labels": vocabulary.types,
        }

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
        # The tokens inside count too, or "TRAF2 and CD40" would pass for one name by its two ends.
        so_far = functional.pad(self.as_inside(states).float().cumsum(0), (0, 0, 1, 0))
        inside = so_far.index_select(0, batch.last + 1) - so_far.index_select(0, batch.first)
        return self.labels(runs.relu()) + inside

    def loss(self, batch: SpanBatch) -> dict[str, Tensor]:
        loss = functional.cross_entropy(self(batch), batch.labels, reduction="sum")
        return {"loss": loss * TYPICAL_SENTENCE_TOKENS / len(batch.words)}

    def _hide(self, rows: Tensor) -> Tensor:
        return hide_rows(rows, WORD_DROPOUT) if self.training else rows
