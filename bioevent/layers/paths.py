"""A batch's dependency trees, and the shortest paths between many pairs of their tokens at once."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from bioevent.layers.tree_lstm import Forest


@dataclass
class Trees:
    labels: Tensor  # [tokens] the dependency of each token on its head
    ancestors: np.ndarray  # [tokens, depths] from the root down to the token itself, and then -1
    forest: Forest

    @classmethod
    def of(cls, rows: np.ndarray, first_tokens: np.ndarray) -> "Trees":
        """`rows` are `SentenceInput.tree`'s, and `first_tokens` [tokens] where each one's sentence starts."""
        heads, labels, depths, heights = rows.T.copy()
        parents = np.where(heads < 0, -1, heads + first_tokens)
        ancestors = np.full((len(rows), depths.max() + 1), -1)
        for depth in range(ancestors.shape[1]):
            level = np.flatnonzero(depths == depth)
            ancestors[level, :depth] = ancestors[parents[level], :depth]
            ancestors[level, depth] = level
        return cls(torch.from_numpy(labels), ancestors, Forest(parents, depths, heights))


@dataclass
class Paths:
    """Each path climbs from its first token to the lowest common ancestor, and descends to its second."""

    top: np.ndarray  # [pairs] the lowest common ancestor
    top_depth: np.ndarray  # [pairs]
    legs: np.ndarray  # [pairs, 2, depths] the tokens below it on either side, by depth; -1 elsewhere
    lengths: np.ndarray  # [pairs, 2]

    @classmethod
    def between(cls, first: np.ndarray, second: np.ndarray, trees: Trees) -> "Paths":
        ends = np.stack([first, second], axis=1)
        lines = trees.ancestors[ends]  # [pairs, 2, depths]
        shared = (lines[:, 0] == lines[:, 1]) & (lines[:, 0] >= 0)
        top_depth = shared.sum(axis=1) - 1
        legs = np.where(shared[:, None], -1, lines)
        lengths = trees.forest.depths[ends] - top_depth[:, None]
        return cls(trees.ancestors[first, top_depth], top_depth, legs, lengths)

    def as_forest(self) -> tuple[np.ndarray, Forest, np.ndarray]:
        """Each path as a tree of its own. Node `p` is the top of path `p`, and the legs' nodes follow.

        Returns the token of each node [nodes], the forest, and the nodes of each path's ends [pairs, 2].
        """
        pairs = np.arange(len(self.top))
        pair, side, depth = (self.legs >= 0).nonzero()
        steps = depth - self.top_depth[pair]
        nodes = len(pairs) + np.arange(len(pair))
        forest = Forest(
            parents=np.concatenate([np.full_like(pairs, -1), np.where(steps == 1, pair, nodes - 1)]),
            depths=np.concatenate([np.zeros_like(pairs), steps]),
            heights=np.concatenate([self.lengths.max(axis=1), self.lengths[pair, side] - steps]),
        )
        last_nodes = len(pairs) + self.lengths.cumsum().reshape(-1, 2) - 1
        ends = np.where(self.lengths > 0, last_nodes, pairs[:, None])
        return np.concatenate([self.top, self.legs[pair, side, depth]]), forest, ends
