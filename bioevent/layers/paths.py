"""Shortest dependency paths, for many pairs of tokens at once."""

from dataclasses import dataclass

import torch
from torch import Tensor

from bioevent.layers.tree_lstm import Forest
from bioevent.model.batch import Trees


@dataclass
class Paths:
    """Each path climbs from its first token to the lowest common ancestor, and descends to its second."""

    top: Tensor  # [pairs] the lowest common ancestor
    top_depth: Tensor  # [pairs]
    legs: Tensor  # [pairs, 2, depths] the tokens below it on either side, by depth; -1 elsewhere
    lengths: Tensor  # [pairs, 2]

    @classmethod
    def between(cls, first: Tensor, second: Tensor, trees: Trees) -> "Paths":
        ends = torch.stack([first, second], dim=1)
        lines = trees.ancestors[ends]  # [pairs, 2, depths]
        shared = (lines[:, 0] == lines[:, 1]) & (lines[:, 0] >= 0)
        top_depth = shared.sum(dim=1) - 1
        top = lines[:, 0].gather(1, top_depth.unsqueeze(1)).squeeze(1)
        legs = lines.masked_fill(shared.unsqueeze(1), -1)
        return cls(top, top_depth, legs, trees.depths[ends] - top_depth.unsqueeze(1))

    def as_forest(self) -> tuple[Tensor, Forest, Tensor]:
        """Each path as a tree of its own. Node `p` is the top of path `p`, and the legs' nodes follow.

        Returns the token of each node [nodes], the forest, and the nodes of each path's ends [pairs, 2].
        """
        pairs = torch.arange(len(self.top), device=self.top.device)
        pair, side, depth = (self.legs >= 0).nonzero(as_tuple=True)
        steps = depth - self.top_depth[pair]
        nodes = len(pairs) + torch.arange(len(pair), device=pair.device)
        forest = Forest.of(
            parents=torch.cat([torch.full_like(pairs, -1), torch.where(steps == 1, pair, nodes - 1)]),
            depths=torch.cat([torch.zeros_like(pairs), steps]),
            heights=torch.cat([self.lengths.amax(dim=1), self.lengths[pair, side] - steps]),
        )
        last_nodes = len(pairs) + self.lengths.flatten().cumsum(0).view(-1, 2) - 1
        ends = torch.where(self.lengths > 0, last_nodes, pairs.unsqueeze(1))
        return torch.cat([self.top, self.legs[pair, side, depth]]), forest, ends
