"""A Bi-LSTM over sentences whose tokens stand in one row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from bioevent.layers.dropout import Dropout


@dataclass
class Grid:
    """Each token's place in a [longest, sentences] grid, with sentences running forwards and backwards."""

    first_tokens: np.ndarray  # [sentences]
    sentences: np.ndarray  # [tokens] the sentence of each token
    forwards: Tensor  # [tokens]
    backwards: Tensor  # [tokens]
    shape: tuple[int, int]

    @classmethod
    def of(cls, sentence_lengths: Sequence[int]) -> "Grid":
        lengths = np.array(sentence_lengths)
        first_tokens, sentences = lengths.cumsum() - lengths, np.arange(len(lengths)).repeat(lengths)
        positions = np.arange(len(sentences)) - first_tokens[sentences]
        return cls(
            first_tokens,
            sentences,
            forwards=torch.from_numpy(positions * len(lengths) + sentences),
            backwards=torch.from_numpy((lengths[sentences] - 1 - positions) * len(lengths) + sentences),
            shape=(int(lengths.max()), len(lengths)),
        )


class BiLSTM(nn.Module):
    """Each direction is an LSTM of its own, over sentences padded at the far end.

    So padding never reaches a token's state, and no packing is needed, which on a CPU is much slower.
    """

    def __init__(self, input_size: int, hidden_size: int, layers: int, dropout: float) -> None:
        super().__init__()
        sizes = [input_size] + [2 * hidden_size] * (layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden_size) for size in sizes)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden_size) for size in sizes)
        self.dropout = Dropout(dropout)

    def forward(self, inputs: Tensor, grid: Grid) -> Tensor:
        """[tokens, input_size] to [tokens, 2 * hidden_size]."""
        states = inputs
        for layer, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            dropped = self.dropout(states)
            passes = (ahead, grid.forwards), (back, grid.backwards)
            outputs = torch.cat([_run(lstm, dropped, places, grid.shape) for lstm, places in passes], dim=1)
            states = states + outputs if layer else outputs
        return states


def _run(lstm: nn.Module, inputs: Tensor, places: Tensor, grid: tuple[int, int]) -> Tensor:
    padded = inputs.new_zeros(grid[0] * grid[1], inputs.shape[1]).index_copy_(0, places, inputs)
    # Always in full precision: few CPUs have a bfloat16 LSTM, and cuDNN's would use unscaled float16.
    with torch.autocast(inputs.device.type, enabled=False):
        states, _ = lstm(padded.unflatten(0, grid).float())  # [longest, sentences, hidden]
    return states.flatten(0, 1).index_select(0, places)
