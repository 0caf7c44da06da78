"""Several examples as one set of tensors.

The tokens of all sentences stand in one row, as do the nodes, and every index counts along that row.
Only the Bi-LSTM pads them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import accumulate
from typing import Self

import numpy as np
import torch
from lightning_utilities import apply_to_collection
from torch import Tensor

from bioevent.layers.transformer import Pieces
from bioevent.layers.tree_lstm import Forest
from bioevent.model.examples import Answers, Example, LinkRows


class Tensors:
    """A dataclass whose tensors, at any depth, move together."""

    def to(self, device: torch.device) -> Self:
        if device.type == "cpu":
            return self
        moved: Self = apply_to_collection(self, Tensor, lambda tensor: tensor.to(device, non_blocking=True))
        return moved

    def pin_memory(self) -> Self:
        """DataLoader calls this by name."""
        pinned: Self = apply_to_collection(self, Tensor, lambda tensor: tensor.contiguous().pin_memory())
        return pinned


@dataclass
class Grid:
    """Each token's place in a [longest, sentences] grid, with sentences running forwards and backwards."""

    sentences: Tensor  # [tokens]
    forwards: Tensor  # [tokens]
    backwards: Tensor  # [tokens]
    shape: tuple[int, int]

    @classmethod
    def of(cls, lengths: np.ndarray) -> "Grid":
        sentences = np.arange(len(lengths)).repeat(lengths)
        positions = np.arange(len(sentences)) - (lengths.cumsum() - lengths)[sentences]
        return cls(
            torch.from_numpy(sentences),
            forwards=torch.from_numpy(positions * len(lengths) + sentences),
            backwards=torch.from_numpy((lengths[sentences] - 1 - positions) * len(lengths) + sentences),
            shape=(int(lengths.max()), len(lengths)),
        )


@dataclass
class Tokens:
    vectors: Tensor  # [tokens, vector size]
    words: Tensor  # [tokens]
    tags: Tensor  # [tokens]
    is_entity: Tensor  # [tokens]
    spellings: Tensor  # [tokens, spelling features]
    corpora: Tensor  # [tokens]
    weights: Tensor  # [tokens] in the loss
    grid: Grid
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
    judged: Tensor
    joins: Tensor
    attributes: Tensor
    edges: Tensor
    mates: Tensor


@dataclass
class Links:
    """The fields of `LinkRows`, for the whole batch."""

    traits: Tensor
    judged: Tensor
    sources: Tensor
    attributes: Tensor
    habits: Tensor
    pairs: Tensor
    pair_traits: Tensor
    open_labels: Tensor
    labels: Tensor


@dataclass
class Batch(Tensors):
    tokens: Tokens
    nodes: Nodes
    trees: Trees | None
    targets: Targets | None
    links: Links | None

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Batch":
        lengths = np.array([len(example) for example in examples])
        first_tokens = lengths.cumsum() - lengths
        grid = Grid.of(lengths)
        sentences = grid.sentences.numpy()
        features = join(example.features for example in examples)
        windows = [example.windows for example in examples if example.windows]
        contextual = [example.contextual for example in examples if example.contextual is not None]
        tokens = Tokens(
            vectors=join(example.vectors for example in examples).float(),
            words=features[:, 0],
            tags=features[:, 1],
            is_entity=features[:, 2].bool(),
            spellings=features[:, 3:],
            corpora=torch.tensor([example.corpus for example in examples])[sentences],
            weights=torch.tensor([example.weight for example in examples])[sentences],
            grid=grid,
            pieces=Pieces.of(windows, first_tokens.tolist()) if windows and not contextual else None,
            contextual=join(contextual).float() if contextual else None,
        )
        nodes = join(_shifted(e.nodes, first, 1) for e, first in zip(examples, first_tokens, strict=True))
        trees = [example.tree for example in examples if example.tree is not None]
        answers = [example.answers for example in examples if example.answers]
        return cls(
            tokens,
            Nodes(nodes[:, 0], nodes[:, 1]),
            Trees.of(np.concatenate(trees), first_tokens[sentences]) if len(trees) == len(examples) else None,
            _targets(answers) if answers else None,
            _links(links) if (links := [example.links for example in examples if example.links]) else None,
        )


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
        triggers=join(a.triggers for a in answers),
        judged=join(a.judged for a in answers),
        joins=join(a.joins for a in answers),
        attributes=join(a.attributes for a in answers),
        edges=join(_shifted(a.edges, first_node, 2) for a, first_node in placed),
        mates=join(_shifted(a.mates, first_node, 3) for a, first_node in placed),
    )


def _links(links: Sequence[LinkRows]) -> Links:
    first_nodes = accumulate((len(own.traits) for own in links), initial=0)
    shifted = [replace(own, pairs=own.pairs + first) for own, first in zip(links, first_nodes, strict=False)]
    return Links(*(join(getattr(own, part.name) for own in shifted) for part in fields(Links)))


def _shifted(rows: np.ndarray, offset: int, columns: int) -> np.ndarray:
    rows = rows.copy()
    rows[:, :columns] += offset
    return rows


def join(arrays: Iterable[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(list(arrays)))
