"""Dropout that is cheap on a CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Draws eight mask values from each random number: torch's own draws one, and takes a tenth of an epoch.

    The probability is thereby rounded to a multiple of 1/256.
    """

    def __init__(self, probability: float) -> None:
        super().__init__()
        self.dropped = round(probability * 256)

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training or not self.dropped:
            return inputs
        numbers = torch.empty((inputs.numel() + 7) // 8, dtype=torch.int64, device=inputs.device)
        random_bytes = numbers.random_(-(2**63), None).view(torch.uint8)[: inputs.numel()].view(inputs.shape)
        kept = random_bytes.to(inputs.dtype).ge_(self.dropped)
        return inputs * kept.mul_(256 / (256 - self.dropped))


def hide_rows(embeddings: Tensor, probabilities: Tensor) -> Tensor:
    """Zero whole embeddings, as those of unknown words are, so that a network learns to do without."""
    return embeddings * (torch.rand_like(probabilities) >= probabilities).unsqueeze(1)
