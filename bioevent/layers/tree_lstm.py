"""The child-sum Tree-LSTM of Tai, Socher and Manning (2015), over a whole batch of trees, a level at a time.

A node j with input x_j reads the states (h_k, c_k) of its predecessors k:

    i_j, u_j, o_j = sigmoid, tanh, sigmoid of (W x_j + b + U sum_k h_k)
    f_jk          = sigmoid(W_f x_j + b_f + U_f h_k)
    c_j           = i_j * u_j + sum_k f_jk * c_k
    h_j           = o_j * tanh(c_j)

Bottom-up, the predecessors of a node are its children. Top-down, its parent is the only one.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from bioevent.layers.tensors import take, to_device_of


@dataclass
class Schedule:
    """An order in which every node follows its predecessors, cut into levels that can run at once.

    Nodes are numbered by their place in `order`, and edges are sorted by their targets. The level sizes
    are plain integers, so that the loop over levels never waits for a GPU.
    """

    level_nodes: list[int]
    level_edges: list[int]
    order: Tensor  # [nodes] the node at each place
    places: Tensor  # [nodes] the inverse
    sources: Tensor  # [edges]
    targets: Tensor  # [edges]

    @classmethod
    def of(cls, levels: np.ndarray, sources: np.ndarray, targets: np.ndarray, like: Tensor) -> "Schedule":
        """`levels` [nodes] is 0 for a node without predecessors, and otherwise above all of theirs."""
        order = levels.argsort(kind="stable")
        places = order.argsort()
        edge_order = places[targets].argsort(kind="stable")
        level_nodes = np.bincount(levels, minlength=1).tolist()
        level_edges = np.bincount(levels[targets], minlength=len(level_nodes)).tolist()
        indices = order, places, places[sources[edge_order]], places[targets[edge_order]]
        return cls(level_nodes, level_edges, *(to_device_of(like, array) for array in indices))


@dataclass
class Forest:
    """A batch of trees. A root's parent is negative."""

    parents: np.ndarray  # [nodes]
    depths: np.ndarray  # [nodes] steps up to the root
    heights: np.ndarray  # [nodes] steps down to the furthest leaf

    def only(self, nodes: np.ndarray) -> "Forest":
        """These nodes, renumbered. They must be in order, and include their own ancestors."""
        parents = np.where(self.parents[nodes] < 0, -1, nodes.searchsorted(self.parents[nodes]))
        return Forest(parents, self.depths[nodes], self.heights[nodes])

    def with_ancestors(self, nodes: np.ndarray) -> np.ndarray:
        """These nodes and all above them, in order."""
        is_kept = np.zeros(len(self.parents), bool)
        while len(nodes := nodes[nodes >= 0]):
            is_kept[nodes] = True
            nodes = self.parents[nodes]
        return np.flatnonzero(is_kept)


class TreeLSTM(nn.Module):
    """One direction; the schedule says which."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.input_gates = nn.Linear(input_size, 3 * hidden_size)  # i, u, o
        self.input_forget = nn.Linear(input_size, hidden_size)
        self.hidden_gates = nn.Linear(hidden_size, 3 * hidden_size, bias=False)
        self.hidden_forget = nn.Linear(hidden_size, hidden_size, bias=False)

    def forward(self, inputs: Tensor, schedule: Schedule) -> Tensor:
        """[nodes, input_size] to [nodes, hidden_size]."""
        inputs = inputs.index_select(0, schedule.order)
        # The first level, which bottom-up is over half of the nodes, has nothing to forget.
        first = schedule.level_nodes[0]
        forget = self.input_forget(inputs[first:]).index_select(0, schedule.targets - first)
        gates = self.input_gates(inputs)
        weights = self.hidden_gates.weight, self.hidden_forget.weight
        with torch.autocast(inputs.device.type, enabled=False):
            states = _Levels.apply(
                gates.to(weights[0].dtype), forget.to(weights[0].dtype), *weights, schedule
            )
        return states.index_select(0, schedule.places)


class BidirectionalTreeLSTM(nn.Module):
    """Bottom-up, then top-down over those states, so that every node's state depends on the whole tree."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.bottom_up = TreeLSTM(input_size, hidden_size)
        self.top_down = TreeLSTM(input_size + hidden_size, hidden_size)

    def forward(self, inputs: Tensor, forest: Forest, wanted: np.ndarray) -> tuple[Tensor, Tensor]:
        """[nodes, input_size] to the bottom-up states of all nodes, and the top-down ones of `wanted`."""
        children = np.flatnonzero(forest.parents >= 0)
        up = self.bottom_up(inputs, Schedule.of(forest.heights, children, forest.parents[children], inputs))

        # A top-down state depends only on the node's ancestors, so most of the tree can be left out.
        kept = forest.with_ancestors(wanted)
        forest = forest.only(kept)
        children = np.flatnonzero(forest.parents >= 0)
        schedule = Schedule.of(forest.depths, forest.parents[children], children, inputs)
        down = self.top_down(take(torch.cat([inputs, up], dim=1), kept), schedule)
        return up, take(down, kept.searchsorted(wanted))


class _Levels(torch.autograd.Function):
    """The loop over levels, with its backward pass written out.

    Autograd would copy the whole batch's states at every level and make many small weight gradients.
    Here each level works in place on its own rows, and the weights' gradients are two large products.
    """

    @staticmethod
    def forward(
        ctx: Any,
        gates: Tensor,
        forget: Tensor,
        gate_weight: Tensor,
        forget_weight: Tensor,
        schedule: Schedule,
    ) -> Tensor:
        """`gates` [nodes, 3 * hidden] and `forget` [edges, hidden] hold the inputs' share of each gate."""
        gates, forget = gates.clone(), forget.clone()
        i, u, o = gates.chunk(3, dim=1)
        h, c, tanh_c, candidate = (
            torch.empty_like(i, memory_format=torch.contiguous_format) for _ in range(4)
        )
        h_sum = torch.zeros_like(h)
        h_source, c_source = torch.empty_like(forget), torch.empty_like(forget)
        gate_weight_t, forget_weight_t = gate_weight.T, forget_weight.T

        node_rows = _by_level(schedule.level_nodes, gates, i, u, o, candidate, h, c, tanh_c, h_sum)
        edge_rows = _by_level(
            schedule.level_edges, schedule.sources, schedule.targets, forget, h_source, c_source
        )
        for level, (nodes, edges) in enumerate(zip(node_rows, edge_rows, strict=True)):
            gates_j, i_j, u_j, o_j, candidate_j, h_j, c_j, tanh_c_j, h_sum_j = nodes
            sources, targets, f_k, h_k, c_k = edges
            if level:
                torch.index_select(h, 0, sources, out=h_k)
                torch.index_select(c, 0, sources, out=c_k)
                h_sum.index_add_(0, targets, h_k)
                gates_j.addmm_(h_sum_j, gate_weight_t)
                f_k.addmm_(h_k, forget_weight_t).sigmoid_()
            candidate_j.copy_(u_j).tanh_()
            torch.mul(i_j.sigmoid_(), candidate_j, out=c_j)
            if level:
                c.index_add_(0, targets, f_k * c_k)
            torch.mul(o_j.sigmoid_(), torch.tanh(c_j, out=tanh_c_j), out=h_j)

        ctx.schedule = schedule
        ctx.save_for_backward(
            i, candidate, o, forget, tanh_c, h_sum, h_source, c_source, gate_weight, forget_weight
        )
        return h

    @staticmethod
    def backward(ctx: Any, d_h: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, None]:
        i, u, o, f, tanh_c, h_sum, h_source, c_source, gate_weight, forget_weight = ctx.saved_tensors
        schedule: Schedule = ctx.schedule
        aten = torch.ops.aten
        # Every local derivative is known beforehand. The loop multiplies in what arrives from above.
        d_gates = d_h.new_empty(len(d_h), 3 * d_h.shape[1])
        d_i, d_u, d_o = d_gates.chunk(3, dim=1)
        aten.sigmoid_backward(u, i, grad_input=d_i)
        aten.tanh_backward(i, u, grad_input=d_u)
        aten.sigmoid_backward(tanh_c, o, grad_input=d_o)
        d_forget = aten.sigmoid_backward(c_source, f)
        h_by_c = aten.tanh_backward(o, tanh_c)
        d_h, d_c, d_h_sum = d_h.clone(), torch.zeros_like(h_sum), torch.empty_like(h_sum)

        node_rows = _by_level(schedule.level_nodes, d_gates, d_i, d_u, d_o, d_h, d_c, d_h_sum, h_by_c)
        edge_rows = _by_level(schedule.level_edges, schedule.sources, schedule.targets, f, d_forget)
        for level in reversed(range(len(node_rows))):
            d_gates_j, d_i_j, d_u_j, d_o_j, d_h_j, d_c_j, d_h_sum_j, h_by_c_j = node_rows[level]
            sources, targets, f_k, d_f_k = edge_rows[level]
            d_c_j.addcmul_(d_h_j, h_by_c_j)
            d_i_j.mul_(d_c_j)
            d_u_j.mul_(d_c_j)
            d_o_j.mul_(d_h_j)
            if level:
                d_c_target = d_c.index_select(0, targets)
                d_f_k.mul_(d_c_target)
                d_c.index_add_(0, sources, d_c_target.mul_(f_k))
                torch.mm(d_gates_j, gate_weight, out=d_h_sum_j)
                d_h.index_add_(0, sources, d_h_sum.index_select(0, targets).addmm_(d_f_k, forget_weight))

        first = schedule.level_nodes[0]
        return d_gates, d_forget, d_gates[first:].T @ h_sum[first:], d_forget.T @ h_source, None


def _by_level(sizes: list[int], *tensors: Tensor) -> list[tuple[Tensor, ...]]:
    """For each level, a view of its rows in each tensor."""
    return list(zip(*(tensor.split_with_sizes(sizes) for tensor in tensors), strict=True))
