"""Small tools for tensors.

Indices are worked out with NumPy on the host, and only then sent to the device. So the host never has to
wait for a GPU to learn the size of an array, and on a CPU it avoids torch's overhead on small operations.
"""

from collections.abc import Iterable
from functools import cache
from typing import Self

import numpy as np
import torch
from lightning_utilities import apply_to_collection
from torch import Tensor
from torch.nn import functional

# A label that is left out of the loss.
IGNORED = -100
# Losses are reported for a sentence of this length, whatever the size of the batch.
TYPICAL_SENTENCE_TOKENS = 30


class Tensors:
    """A dataclass whose tensors, at any depth, move together. Its arrays stay on the host."""

    def to(self, device: torch.device) -> Self:
        if device.type == "cpu":
            return self
        moved: Self = apply_to_collection(self, Tensor, lambda tensor: tensor.to(device, non_blocking=True))
        return moved

    def pin_memory(self) -> Self:
        """DataLoader calls this by name."""
        pinned: Self = apply_to_collection(self, Tensor, lambda tensor: tensor.contiguous().pin_memory())
        return pinned


@cache
def cpu_has_bfloat16() -> bool:
    """Whether the processor multiplies bfloat16 itself. Others emulate it, more slowly than float32."""
    return bool(torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported())


def to_device_of(tensor: Tensor, array: np.ndarray | Tensor) -> Tensor:
    """The array as a tensor on the same device as `tensor`."""
    return torch.as_tensor(array).to(tensor.device, non_blocking=True)


def take(tensor: Tensor, rows: np.ndarray) -> Tensor:
    return tensor.index_select(0, to_device_of(tensor, rows))


def join(arrays: Iterable[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(list(arrays)))


def table(rows: Iterable[tuple[int, ...]], columns: int) -> np.ndarray:
    """[rows, columns], even if there are no rows."""
    return np.array(list(rows), np.int64).reshape(-1, columns)


def softmax_loss(logits: Tensor, labels: np.ndarray, weights: np.ndarray | Tensor) -> Tensor:
    losses = functional.cross_entropy(logits.float(), to_device_of(logits, labels), reduction="none")
    return (losses * to_device_of(logits, weights)).sum()


def sigmoid_loss(logits: Tensor, labels: np.ndarray, weights: np.ndarray | Tensor) -> Tensor:
    gold = to_device_of(logits, labels.astype(np.float32))
    weights = to_device_of(logits, weights) * (gold != IGNORED)
    return functional.binary_cross_entropy_with_logits(logits.float(), gold, weights, reduction="sum")


def average(members: Iterable[tuple[Tensor, ...]]) -> list[np.ndarray]:
    """The mean of each output over the members of an ensemble."""
    return [torch.stack(output).float().mean(dim=0).cpu().numpy() for output in zip(*members, strict=True)]


def best_labels(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, its likeliest label other than label 0 (none), and that label's probability."""
    probabilities = probabilities * (np.arange(probabilities.shape[1]) > 0)
    return probabilities.argmax(axis=1), probabilities.max(axis=1)
