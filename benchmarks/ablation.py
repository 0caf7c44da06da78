"""Train the default model with one part taken away.

python benchmarks/ablation.py no_tree|apart [overrides of bioevent.train]

The checkpoint that it writes is not one that the package can load.
"""

import sys

import torch
from torch import Tensor, nn

from bioevent.layers.embeddings import BiLSTM, Embeddings
from bioevent.layers.paths import Paths
from bioevent.model import arguments, network, pairs
from bioevent.model.batch import Grid, Tokens
from bioevent.tasks.events.triggers import TriggerDetector
from bioevent.train import configure
from bioevent.training.run import train


def no_tree() -> None:
    """Pairs know nothing of the parse: no tree states, no common ancestor and no path lengths."""

    class Silent(nn.Module):
        def __init__(self, *sizes: int) -> None:
            super().__init__()

        def forward(self, inputs: Tensor, forest: object) -> tuple[Tensor, Tensor]:
            return torch.zeros_like(inputs), torch.zeros_like(inputs)

    class NoPaths(Paths):
        def __init__(self, top: Tensor, top_depth: Tensor, legs: Tensor, lengths: Tensor) -> None:
            super().__init__(top, top_depth, legs, torch.zeros_like(lengths))

    pairs.BidirectionalTreeLSTM, pairs.Paths = Silent, NoPaths


def apart() -> None:
    """Each detector has embeddings and a Bi-LSTM of its own, so neither loss reaches the other's."""

    class TwoEmbeddings(nn.ModuleList):
        transformer = None

        def __init__(self, *settings: object) -> None:
            super().__init__([Embeddings(*settings), Embeddings(*settings)])
            self.size = self[0].size

        def forward(self, tokens: Tokens) -> Tensor:
            return torch.cat([embeddings(tokens) for embeddings in self], dim=1)

    class TwoLSTMs(nn.ModuleList):
        def __init__(self, *sizes: float) -> None:
            super().__init__([BiLSTM(*sizes), BiLSTM(*sizes)])

        def forward(self, inputs: Tensor, grid: Grid) -> Tensor:
            halves = zip(self, inputs.chunk(2, dim=1), strict=True)
            return torch.cat([lstm(half, grid) for lstm, half in halves], dim=1)

    class FirstHalf(TriggerDetector):
        def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
            return super().forward(states.chunk(2, dim=1)[0])

    class SecondHalf(pairs.TreePairs):
        def context(self, states: Tensor, *rest: object) -> pairs.Context:
            return super().context(states.chunk(2, dim=1)[1], *rest)

    network.Embeddings, network.BiLSTM, network.TriggerDetector = TwoEmbeddings, TwoLSTMs, FirstHalf
    arguments.TreePairs = SecondHalf


if __name__ == "__main__":
    {"no_tree": no_tree, "apart": apart}[sys.argv[1]]()
    train(configure(*sys.argv[2:]))
