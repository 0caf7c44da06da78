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

    def pad(self, rows: Tensor, places: Tensor) -> Tensor:
        """[tokens, size] to [longest, sentences, size]. `places` is `forwards` or `backwards`."""
        padded = rows.new_zeros(self.shape[0] * self.shape[1], rows.shape[1])
        return padded.index_copy_(0, places, rows).unflatten(0, self.shape)

    def unpad(self, padded: Tensor, places: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, places)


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
        # Training sets this on a CPU that has bfloat16. Prediction is always in float32.
        self.in_bfloat16 = False

    def forward(self, inputs: Tensor, grid: Grid) -> Tensor:
        """[tokens, input_size] to [tokens, 2 * hidden_size]."""
        states = inputs.to(torch.bfloat16 if self.in_bfloat16 else torch.float32)
        # Whatever the run's mixed precision: cuDNN would use unscaled float16, and most CPUs would emulate.
        with torch.autocast(inputs.device.type, enabled=self.in_bfloat16):
            for layer, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
                dropped = self.dropout(states)
                passes = (ahead, grid.forwards), (back, grid.backwards)
                outputs = torch.cat(
                    [grid.unpad(lstm(grid.pad(dropped, at))[0], at) for lstm, at in passes], 1
                )
                states = states + outputs if layer else outputs
        return states.float()
