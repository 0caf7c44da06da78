"""Dropout that is cheap on a CPU."""

from functools import cache

import torch
from torch import Tensor, nn

SHORTEST_MASK = 1 << 20


class Dropout(nn.Dropout):
    """On a CPU, drawing a random number for each value would take a tenth of an epoch.

    So one long mask is drawn once, and each call uses a stretch of it that starts at a random place.
    """

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and self.p and inputs.is_cpu):
            return super().forward(inputs)
        size = inputs.numel()
        mask = _mask(self.p, max(SHORTEST_MASK, 2 << size.bit_length()), inputs.dtype)
        start = int(torch.randint(len(mask) - size, ()))
        return inputs * mask[start : start + size].view(inputs.shape)


@cache
def _mask(probability: float, length: int, dtype: torch.dtype) -> Tensor:
    kept = torch.rand(length, generator=torch.Generator().manual_seed(0)) >= probability
    return (kept / (1 - probability)).to(dtype)


def hide_rows(embeddings: Tensor, probability: Tensor | float) -> Tensor:
    """Zeroes whole embeddings, as those of unknown words are, so that a network learns to do without."""
    return embeddings * (torch.rand(len(embeddings), device=embeddings.device) >= probability).unsqueeze(1)
