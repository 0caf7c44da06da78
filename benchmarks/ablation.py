"""Train the default model with one part taken away.

python benchmarks/ablation.py no_tree|apart [overrides of bioevent.train]

The checkpoint that it writes is not one that the package can load. It fails if a name that it patches has
moved, or if the network never ran the replacement.
"""

import sys
from collections import Counter
from unittest.mock import patch

import torch
from torch import Tensor, nn

from bioevent import train_model
from bioevent.layers import pairs
from bioevent.layers.batch import Tokens
from bioevent.layers.embeddings import Embeddings
from bioevent.layers.lstm import BiLSTM, Grid
from bioevent.layers.paths import Paths
from bioevent.model import network
from bioevent.tasks.events.triggers import TriggerDetector

calls: Counter[type] = Counter()


class NoTreeStates(nn.Module):
    def __init__(self, *sizes: int) -> None:
        super().__init__()

    def forward(self, inputs: Tensor, forest: object, wanted: object) -> tuple[Tensor, Tensor]:
        calls[NoTreeStates] += 1
        return torch.zeros_like(inputs), torch.zeros_like(inputs[wanted])


class NoPathLengths(Paths):
    @classmethod
    def between(cls, *ends: object) -> Paths:
        calls[NoPathLengths] += 1
        paths = Paths.between(*ends)
        paths.lengths *= 0
        return paths


class TwoEmbeddings(nn.ModuleList):
    transformer = None

    def __init__(self, *settings: object) -> None:
        super().__init__([Embeddings(*settings), Embeddings(*settings)])
        self.size = 2 * self[0].size

    def forward(self, tokens: Tokens) -> Tensor:
        calls[TwoEmbeddings] += 1
        return torch.cat([embeddings(tokens) for embeddings in self], dim=1)


class TwoLSTMs(nn.ModuleList):
    def __init__(self, input_size: int, *rest: float) -> None:
        super().__init__([BiLSTM(input_size // 2, *rest), BiLSTM(input_size // 2, *rest)])

    def forward(self, inputs: Tensor, grid: Grid) -> Tensor:
        calls[TwoLSTMs] += 1
        halves = zip(self, inputs.chunk(2, dim=1), strict=True)
        return torch.cat([lstm(half, grid) for lstm, half in halves], dim=1)


class OnFirstHalf(TriggerDetector):
    def forward(self, states: Tensor) -> object:
        calls[OnFirstHalf] += 1
        return super().forward(states.chunk(2, dim=1)[0])


class OnSecondHalf(pairs.TreeEncoder):
    def forward(self, states: Tensor, *rest: object) -> pairs.Pairs:
        calls[OnSecondHalf] += 1
        return super().forward(states.chunk(2, dim=1)[1], *rest)


ABLATIONS = {
    # Pairs know nothing of the parse: no tree states, no common ancestor and no path lengths.
    "no_tree": (pairs, {"BidirectionalTreeLSTM": NoTreeStates, "Paths": NoPathLengths}),
    # Each detector has embeddings and a Bi-LSTM of its own, so neither loss reaches the other's.
    "apart": (
        network,
        {
            "Embeddings": TwoEmbeddings,
            "BiLSTM": TwoLSTMs,
            "TriggerDetector": OnFirstHalf,
            "TreeEncoder": OnSecondHalf,
        },
    ),
}

if __name__ == "__main__":
    module, replacements = ABLATIONS[sys.argv[1]]
    with patch.multiple(module, **replacements):
        report = train_model(*sys.argv[2:], "cores=1")  # A worker would not have the patches.
    if unused := [name for name, replacement in replacements.items() if not calls[replacement]]:
        sys.exit(f"the network never used the replacement of {', '.join(unused)}, so this is no ablation")
    print(report.table())
