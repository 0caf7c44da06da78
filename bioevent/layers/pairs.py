"""Pairs of nodes as vectors, from the Bi-LSTM's states and a Tree-LSTM over the dependency tree."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from bioevent.layers.batch import Nodes
from bioevent.layers.dropout import Dropout
from bioevent.layers.inputs import Vocabulary
from bioevent.layers.paths import Paths, Trees
from bioevent.layers.tensors import take, to_device_of
from bioevent.layers.tree_lstm import BidirectionalTreeLSTM
from bioevent.settings import ModelSettings

# The bounds between buckets of distance in tokens, and the largest counts that are told apart.
DISTANCES = np.array([-30, -15, -9, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 10, 16, 31])
LONGEST_LEG = 6
NODES_BETWEEN = 5
LAYOUT_SIZES = np.array([len(DISTANCES) + 1, (LONGEST_LEG + 1) ** 2, NODES_BETWEEN + 1])


@dataclass
class Pairs:
    """What an encoder made of one batch. `between` takes nodes [pairs] and [pairs] to [pairs, size]."""

    nodes: Nodes
    node_states: Tensor  # [nodes, node_size]
    between: Callable[[np.ndarray, np.ndarray], Tensor]


class TreeEncoder(nn.Module):
    """One Tree-LSTM pass over each whole tree serves all its pairs.

    A pair is its two nodes, the bottom-up state of their lowest common ancestor, and how far apart they are.
    """

    def __init__(self, vocabulary: Vocabulary, settings: ModelSettings) -> None:
        super().__init__()
        self.vocabulary, tree, self.size = vocabulary, settings.tree_size, settings.pair_size
        self.node_size = 2 * settings.lstm_size + 2 * tree + settings.tag_size
        self.tree_input = nn.Linear(2 * settings.lstm_size, tree)
        self.dependencies = nn.Embedding(len(vocabulary.dependencies), tree, padding_idx=0)
        self.token_types = nn.Embedding(len(vocabulary.node_types), tree)
        self.tree = BidirectionalTreeLSTM(tree, tree)
        self.node_types = nn.Embedding(len(vocabulary.node_types), settings.tag_size)
        self.as_first = nn.Linear(self.node_size, self.size)
        self.as_second = nn.Linear(self.node_size, self.size, bias=False)
        self.top = nn.Linear(tree, self.size, bias=False)
        self.layout = nn.EmbeddingBag(int(LAYOUT_SIZES.sum()), self.size, mode="sum")
        for embedding in (self.dependencies, self.token_types, self.layout):
            nn.init.normal_(embedding.weight, std=0.2 if embedding is self.layout else 0.4)
        self.dropout = Dropout(settings.dropout)
        self.row_names = dict.fromkeys(["token_types", "node_types"], vocabulary.node_types)
        self.row_names["dependencies"] = vocabulary.dependencies

    def forward(self, states: Tensor, nodes: Nodes, trees: Trees, sources: np.ndarray | None = None) -> Pairs:
        """If only some nodes can start a pair, `sources` [nodes] marks them, and other trees are skipped."""
        roots = trees.ancestors[:, 0]
        source_tokens = nodes.tokens if sources is None else nodes.tokens[sources]
        is_kept = np.isin(roots, roots[[0, *source_tokens]])  # The first tree too, so that there is one.
        kept = np.flatnonzero(is_kept)
        rows = (is_kept.cumsum() - 1) * is_kept  # A skipped token gets row 0, which no pair reads for it.
        node_rows, has_row = rows[nodes.tokens], is_kept[nodes.tokens]

        inputs = self.tree_input(take(states, kept)) + self.dependencies(take(trees.labels, kept))
        marks = self.token_types(to_device_of(states, nodes.types[has_row])).to(inputs.dtype)
        inputs = inputs.index_add(0, to_device_of(states, node_rows[has_row]), marks)
        up, down = self.tree(inputs, trees.forest.only(kept), node_rows)  # [kept, size] and [nodes, size]
        tree_states = self.dropout(torch.cat([take(up, node_rows), down], 1))
        types = self.node_types(to_device_of(states, nodes.types))
        node_states = torch.cat([take(states, nodes.tokens), tree_states, types], dim=1)
        # Nodes are projected, not pairs, which can be as many as their square.
        as_first, as_second = self.as_first(node_states), self.as_second(node_states)

        def between(first: np.ndarray, second: np.ndarray) -> Tensor:
            start, end = nodes.tokens[first], nodes.tokens[second]
            paths = Paths.between(start, end, trees)
            layout = self.layout(to_device_of(states, _layout(start, end, paths, nodes)))
            return (
                take(as_first, first) + take(as_second, second) + self.top(take(up, rows[paths.top])) + layout
            )

        return Pairs(nodes, node_states, between)


def _layout(start: np.ndarray, end: np.ndarray, paths: Paths, nodes: Nodes) -> np.ndarray:
    """[pairs, 3] rows of one embedding: the distance, the lengths of the path's legs, the nodes between."""
    climb, descent = paths.lengths.clip(max=LONGEST_LEG).T
    node_tokens = np.unique(nodes.tokens)
    features = (
        DISTANCES.searchsorted(end - start, side="right"),
        climb * (LONGEST_LEG + 1) + descent,
        abs(node_tokens.searchsorted(end) - node_tokens.searchsorted(start)).clip(max=NODES_BETWEEN),
    )
    return np.stack(features, axis=1) + (LAYOUT_SIZES.cumsum() - LAYOUT_SIZES)


class PathEncoder(nn.Module):
    """The published form: the Tree-LSTM runs over each pair's shortest path alone.

    A pair is its two Bi-LSTM states, the bottom-up state of the path's top, and the two top-down states.
    """

    def __init__(self, vocabulary: Vocabulary, settings: ModelSettings) -> None:
        super().__init__()
        self.vocabulary, self.node_size = vocabulary, 2 * settings.lstm_size
        self.size = 2 * self.node_size + 3 * settings.tree_size
        self.tree = BidirectionalTreeLSTM(self.node_size, settings.tree_size)
        self.dropout = Dropout(settings.dropout)

    def forward(self, states: Tensor, nodes: Nodes, trees: Trees, sources: np.ndarray | None = None) -> Pairs:
        node_states = take(states, nodes.tokens)

        def between(first: np.ndarray, second: np.ndarray) -> Tensor:
            tokens, forest, ends = Paths.between(nodes.tokens[first], nodes.tokens[second], trees).as_forest()
            up, down = self.tree(take(states, tokens), forest, ends.ravel())
            tree_states = torch.cat([up[: len(first)], down.view(len(first), 2 * down.shape[1])], dim=1)
            return torch.cat(
                [take(node_states, first), take(node_states, second), self.dropout(tree_states)], 1
            )

        return Pairs(nodes, node_states, between)


PairEncoder = TreeEncoder | PathEncoder
