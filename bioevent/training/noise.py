"""Adversarial noise that costs no second pass: each sentence's gradient, kept from the epoch before."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from bioevent.layers.lstm import Grid
from bioevent.layers.tensors import take, to_device_of


class AdversarialNoise(nn.Module):
    """Remembers, for every training token, the change to its embedding that last raised the loss most.

    `norm` is the L2 norm of a sentence's noise. The directions are a buffer, so a resumed run has them too.
    """

    directions: Tensor  # [training tokens, embedding size], of norm 1 over each sentence, or 0 at first
    renewed: Tensor  # [training tokens, 1] 1 if this process has trained on the token in this epoch

    def __init__(self, tokens: int, size: int, norm: float) -> None:
        super().__init__()
        self.norm = norm
        self.register_buffer("directions", torch.zeros(tokens, size, dtype=torch.float16))
        self.register_buffer("renewed", torch.zeros(tokens, 1, dtype=torch.float16), persistent=False)

    def forward(self, rows: Tensor, grid: Grid) -> Tensor:
        """The noise [tokens, embedding size] for a batch's tokens. The backward pass renews it."""
        noise = (self.norm * self.directions.index_select(0, rows).float()).requires_grad_()
        noise.register_hook(lambda gradient: self._renew(rows, grid, gradient))
        return noise

    def _renew(self, rows: Tensor, grid: Grid, gradient: Tensor) -> None:
        squares = gradient.new_zeros(grid.shape[1]).index_add_(
            0, to_device_of(gradient, grid.sentences), gradient.square().sum(1)
        )
        directions = gradient * take((squares + 1e-20).rsqrt(), grid.sentences).unsqueeze(1)
        # Under mixed precision, the gradients of a few steps overflow.
        self.directions.index_copy_(0, rows, directions.nan_to_num(0, 0, 0).half())
        self.renewed.index_fill_(0, rows, 1)

    def share(self, add_up: Callable[[Tensor], Tensor]) -> None:
        """Ends an epoch of several processes, since a sentence may go to another of them in the next."""
        sums, counts = add_up(self.directions * self.renewed), add_up(self.renewed.clone())
        self.directions.copy_(torch.where(counts > 0, sums.div_(counts), self.directions))
        self.renewed.zero_()
