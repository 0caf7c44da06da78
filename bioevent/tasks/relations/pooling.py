"""What the words around a pair of mentions say: the greatest value of each feature, in four places."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bioevent.layers.batch import Tokens
from bioevent.layers.paths import Paths
from bioevent.layers.tensors import to_device_of

# How many tokens before the first mention, and after the second, are read.
WINDOW = 8
PLACES = ("before", "between", "after", "on the path")


class ContextPooling(nn.Module):
    def __init__(self, state_size: int, trigger_labels: list[str], size: int) -> None:
        super().__init__()
        self.triggers = nn.Embedding(len(trigger_labels), state_size)
        nn.init.normal_(self.triggers.weight, std=0.2)
        self.words = nn.Linear(state_size, len(PLACES) * size)
        self.output = nn.Linear(len(PLACES) * size, size, bias=False)
        self.row_names = {"triggers": trigger_labels}

    def forward(
        self, states: Tensor, triggers: Tensor, tokens: Tokens, first: np.ndarray, second: np.ndarray
    ) -> Tensor:
        """[pairs, size], from each pair's earlier and later token. `triggers` is [tokens, trigger labels]."""
        words = states + triggers.detach() @ self.triggers.weight
        grid = tokens.grid
        sentences = grid.sentences[first]
        start, end = grid.first_tokens[sentences], grid.sentences.searchsorted(sentences, side="right")
        paths = Paths.between(first, second, tokens.trees)
        on_path = np.column_stack([paths.top, *paths.legs.swapaxes(0, 1)])  # [pairs, 1 + 2 * depths]
        places = (
            _runs(np.maximum(first - WINDOW, start), first),
            _runs(first + 1, second),
            _runs(second + 1, np.minimum(second + 1 + WINDOW, end)),
            (on_path[on_path >= 0], (on_path >= 0).sum(axis=1)),
        )
        features = self.words(words).float().chunk(len(PLACES), dim=1)
        pooled = [
            functional.embedding_bag(
                to_device_of(words, rows),
                table.contiguous(),
                to_device_of(words, counts.cumsum() - counts),
                mode="max",
            )
            for table, (rows, counts) in zip(features, places, strict=True)
        ]
        return self.output(torch.cat(pooled, dim=1).tanh())


def _runs(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tokens from each start up to its end, all in one row, and how many each run has."""
    counts = (ends - starts).clip(min=0)
    return np.arange(counts.sum()) + (starts - counts.cumsum() + counts).repeat(counts), counts
