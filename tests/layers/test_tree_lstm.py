"""The batched Tree-LSTM and the path arithmetic, against plain recursion."""

from functools import cache

import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from trees import trees

from bioevent.layers.paths import Paths, Trees
from bioevent.layers.tree_lstm import BidirectionalTreeLSTM

forests = st.lists(trees(), min_size=1, max_size=4)


def batched(forest):
    rows = np.concatenate([np.array([t.heads, [0] * len(t.heads), t.depths, t.heights]).T for t in forest])
    lengths = np.array([len(tree.heads) for tree in forest])
    first_tokens = (lengths.cumsum() - lengths).repeat(lengths)
    parents = [-1 if head < 0 else head + first for head, first in zip(rows[:, 0], first_tokens, strict=True)]
    return Trees.of(rows, first_tokens), parents


def recursive(cell, inputs, predecessors):
    @cache
    def state(node):
        before = [state(other) for other in predecessors(node)]
        h_sum = sum((h for h, _ in before), inputs.new_zeros(cell.hidden_forget.in_features))
        i, u, o = (cell.input_gates(inputs[node]) + cell.hidden_gates(h_sum)).chunk(3)
        c = i.sigmoid() * u.tanh()
        for h_k, c_k in before:
            c = c + (cell.input_forget(inputs[node]) + cell.hidden_forget(h_k)).sigmoid() * c_k
        return o.sigmoid() * c.tanh(), c

    return torch.stack([state(node)[0] for node in range(len(inputs))])


def both_directions(layer, inputs, parents):
    up = recursive(layer.bottom_up, inputs, lambda node: [k for k, p in enumerate(parents) if p == node])
    down = recursive(layer.top_down, torch.cat([inputs, up], 1), lambda node: {parents[node]} - {-1})
    return up, down


def line_to_root(token, parents):
    return [token] + (line_to_root(parents[token], parents) if parents[token] >= 0 else [])


@settings(max_examples=40)
@given(forests, st.data())
def test_values_and_gradients_equal_plain_recursion_in_both_directions(forest, data):
    torch.manual_seed(0)
    layer = BidirectionalTreeLSTM(3, 4).double()
    batch, parents = batched(forest)
    inputs = torch.randn(len(parents), 3, dtype=torch.double, requires_grad=True)
    wrt = [inputs, *layer.parameters()]

    wanted = np.array(data.draw(st.lists(st.integers(0, len(parents) - 1), max_size=8)), int)
    up, down = both_directions(layer, inputs, parents)
    for fast, plain in zip(layer(inputs, batch.forest, wanted), (up, down[wanted]), strict=True):
        torch.testing.assert_close(fast, plain)
        direction = torch.randn_like(plain)
        gradients = (
            torch.autograd.grad(x, wrt, direction, retain_graph=True, materialize_grads=True)
            for x in (fast, plain)
        )
        torch.testing.assert_close(*gradients)


@settings(max_examples=40)
@given(trees(), st.data())
def test_a_tree_lstm_over_paths_sees_each_shortest_path_alone(tree, data):
    torch.manual_seed(0)
    layer = BidirectionalTreeLSTM(3, 4).double()
    batch, parents = batched([tree])
    inputs = torch.randn(len(parents), 3, dtype=torch.double)
    token = st.integers(0, len(parents) - 1)
    pairs = data.draw(st.lists(st.tuples(token, token), min_size=1, max_size=5))

    paths = Paths.between(*np.array(pairs).T, batch)
    tokens, forest, ends = paths.as_forest()
    up, down = layer(inputs[tokens], forest, ends.ravel())

    for index, (first, second) in enumerate(pairs):
        left, right = line_to_root(first, parents), line_to_root(second, parents)
        top = next(token for token in left if token in right)
        assert paths.top[index] == top
        assert paths.lengths[index].tolist() == [left.index(top), right.index(top)]
        path = [top, *sorted(set(left) ^ set(right))]
        plain_up, plain_down = both_directions(
            layer, inputs[path], [-1] + [path.index(parents[t]) for t in path[1:]]
        )
        torch.testing.assert_close(up[index], plain_up[0])
        torch.testing.assert_close(
            down[2 * index : 2 * index + 2], plain_down[[path.index(first), path.index(second)]]
        )
