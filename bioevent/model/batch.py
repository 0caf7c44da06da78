"""Several examples as one set of tensors.

The tokens of all sentences stand in one row, as do the nodes, and every index counts along that row.
Only the Bi-LSTM pads them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from lightning_utilities import apply_to_collection
from torch import Tensor

from bioevent.model.examples import Answers, Example
from bioevent.model.transformer import Pieces
from bioevent.model.tree_lstm import Forest


@dataclass
class Tokens:
    vectors: Tensor  # [tokens, vector size]
    words: Tensor  # [tokens]
    tags: Tensor  # [tokens]
    is_entity: Tensor  # [tokens]
    spellings: Tensor  # [tokens, spelling features]
    corpora: Tensor  # [tokens]
    sentences: Tensor  # [tokens]
    # Each token's place in a [longest, sentences] grid, with the sentences running forwards and backwards.
    forwards: Tensor  # [tokens]
    backwards: Tensor  # [tokens]
    grid: tuple[int, int]
    # For a model with a transformer: its input, or its output [tokens, size] if that is already known.
    pieces: Pieces | None
    contextual: Tensor | None


@dataclass
class Trees:
    labels: Tensor  # [tokens] the dependency of each token on its head
    ancestors: Tensor  # [tokens, depths] from the root down to the token itself, and then -1
    depths: Tensor  # [tokens]
    forest: Forest

    @classmethod
    def of(cls, rows: np.ndarray, first_tokens: np.ndarray) -> "Trees":
        """`rows` are `Example.tree`'s, and `first_tokens` [tokens] where each one's sentence starts."""
        heads, labels, depths, heights = rows.T.copy()
        parents = np.where(heads < 0, -1, heads + first_tokens)
        ancestors = np.full((len(rows), depths.max() + 1), -1)
        for depth in range(ancestors.shape[1]):
            level = np.flatnonzero(depths == depth)
            ancestors[level, :depth] = ancestors[parents[level], :depth]
            ancestors[level, depth] = level
        forest = Forest.of(*map(torch.from_numpy, (parents, depths, heights)))
        return cls(torch.from_numpy(labels), torch.from_numpy(ancestors), torch.from_numpy(depths), forest)


@dataclass
class Nodes:
    tokens: Tensor  # [nodes]
    types: Tensor  # [nodes]


@dataclass
class Targets:
    """The fields of `Answers`, for the whole batch."""

    triggers: Tensor
    joins: Tensor
    attributes: Tensor
    edges: Tensor
    mates: Tensor


@dataclass
class Batch:
    tokens: Tokens
    nodes: Nodes
    trees: Trees | None
    targets: Targets | None

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Batch":
        lengths = np.array([len(example) for example in examples])
        first_tokens = lengths.cumsum() - lengths
        sentences = np.arange(len(examples)).repeat(lengths)
        positions = np.arange(len(sentences)) - first_tokens[sentences]
        features = _join(example.features for example in examples)
        windows = [example.windows for example in examples if example.windows]
        contextual = [example.contextual for example in examples if example.contextual is not None]
        tokens = Tokens(
            vectors=_join(example.vectors for example in examples).float(),
            words=features[:, 0],
            tags=features[:, 1],
            is_entity=features[:, 2].bool(),
            spellings=features[:, 3:],
            corpora=torch.tensor([example.corpus for example in examples])[sentences],
            sentences=torch.from_numpy(sentences),
            forwards=torch.from_numpy(positions * len(examples) + sentences),
            backwards=torch.from_numpy((lengths[sentences] - 1 - positions) * len(examples) + sentences),
            grid=(int(lengths.max()), len(examples)),
            pieces=Pieces.of(windows, first_tokens.tolist()) if windows and not contextual else None,
            contextual=_join(contextual).float() if contextual else None,
        )
        nodes = _join(_shifted(e.nodes, first, 1) for e, first in zip(examples, first_tokens, strict=True))
        trees = [example.tree for example in examples if example.tree is not None]
        answers = [example.answers for example in examples if example.answers]
        return cls(
            tokens,
            Nodes(nodes[:, 0], nodes[:, 1]),
            Trees.of(np.concatenate(trees), first_tokens[sentences]) if len(trees) == len(examples) else None,
            _targets(answers) if answers else None,
        )

    def to(self, device: torch.device) -> "Batch":
        if device.type == "cpu":
            return self
        moved: Batch = apply_to_collection(self, Tensor, lambda tensor: tensor.to(device, non_blocking=True))
        return moved

    def pin_memory(self) -> "Batch":
        """DataLoader calls this by name."""
        pinned: Batch = apply_to_collection(self, Tensor, lambda tensor: tensor.contiguous().pin_memory())
        return pinned


def batches_by_length(order: Iterable[int], lengths: Sequence[int], max_tokens: int) -> Iterator[list[int]]:
    """Sentences of like length, with at most `max_tokens` after padding. Ties keep the given `order`."""
    batch: list[int] = []
    for index in sorted(order, key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > max_tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _targets(answers: Sequence[Answers]) -> Targets:
    placed = list(zip(answers, accumulate((len(a.attributes) for a in answers), initial=0), strict=False))
    return Targets(
        triggers=_join(a.triggers for a in answers),
        joins=_join(a.joins for a in answers),
        attributes=_join(a.attributes for a in answers),
        edges=_join(_shifted(a.edges, first_node, 2) for a, first_node in placed),
        mates=_join(_shifted(a.mates, first_node, 3) for a, first_node in placed),
    )


def _shifted(rows: np.ndarray, offset: int, columns: int) -> np.ndarray:
    rows = rows.copy()
    rows[:, :columns] += offset
    return rows


def _join(arrays: Iterable[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(list(arrays)))
