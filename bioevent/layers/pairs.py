"""What the network knows of a pair of nodes, from the Bi-LSTM and the Tree-LSTM.

Both encoders work in two steps: `context` reads the batch once, and `forward` then answers for any pairs.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from bioevent.layers.dropout import Dropout
from bioevent.layers.paths import Paths
from bioevent.layers.tree_lstm import BidirectionalTreeLSTM
from bioevent.model.batch import Nodes, Trees
from bioevent.model.vocabulary import Vocabulary
from bioevent.settings import ModelSettings

DISTANCES = (-30, -15, -9, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 10, 16, 31)
LONGEST_LEG = 6
NODES_BETWEEN = 5


@dataclass
class Context:
    trees: Trees
    nodes: Nodes
    node_states: Tensor  # [nodes, node_size]
    prepared: tuple[Tensor, ...]  # whatever else the encoder computes only once


class TreePairs(nn.Module):
    """One Tree-LSTM pass over each whole tree serves all its pairs.

    A pair is its two nodes, the bottom-up state of their lowest common ancestor, and how far apart they are.
    """

    distances: Tensor

    def __init__(self, vocabulary: Vocabulary, settings: ModelSettings) -> None:
        super().__init__()
        tree, self.size = settings.tree_size, settings.pair_size
        self.node_size = 2 * settings.lstm_size + 2 * tree + settings.tag_size
        self.tree_input = nn.Linear(2 * settings.lstm_size, tree)
        self.dependencies = nn.Embedding(len(vocabulary.dependencies), tree, padding_idx=0)
        self.token_types = nn.Embedding(len(vocabulary.node_types), tree)
        self.tree = BidirectionalTreeLSTM(tree, tree)
        self.node_types = nn.Embedding(len(vocabulary.node_types), settings.tag_size)
        self.as_first = nn.Linear(self.node_size, self.size)
        self.as_second = nn.Linear(self.node_size, self.size, bias=False)
        self.top = nn.Linear(tree, self.size, bias=False)
        self.register_buffer("distances", torch.tensor(DISTANCES), persistent=False)
        self.offsets = (0, len(DISTANCES) + 1, len(DISTANCES) + 1 + (LONGEST_LEG + 1) ** 2)
        self.layout = nn.EmbeddingBag(self.offsets[-1] + NODES_BETWEEN + 1, self.size, mode="sum")
        for embedding in (self.dependencies, self.token_types, self.layout):
            nn.init.normal_(embedding.weight, std=0.2 if embedding is self.layout else 0.4)
        self.dropout = Dropout(settings.dropout)

    def context(self, states: Tensor, nodes: Nodes, trees: Trees) -> Context:
        inputs = self.tree_input(states) + self.dependencies(trees.labels)
        inputs = inputs.index_add(0, nodes.tokens, self.token_types(nodes.types).to(inputs.dtype))
        up, down = self.tree(inputs, trees.forest)
        at_nodes = [part.index_select(0, nodes.tokens) for part in (states, up, down)]
        at_nodes[1:] = [self.dropout(part) for part in at_nodes[1:]]
        node_states = torch.cat([*at_nodes, self.node_types(nodes.types)], dim=1)
        # Nodes and tokens are projected, not pairs, which can be as many as their square.
        as_first, as_second = self.as_first(node_states), self.as_second(node_states)
        return Context(trees, nodes, node_states, (as_first, as_second, up))

    def forward(self, context: Context, first: Tensor, second: Tensor) -> Tensor:
        """The nodes [pairs] and [pairs] to [pairs, size]."""
        as_first, as_second, up = context.prepared
        start, end = context.nodes.tokens[first], context.nodes.tokens[second]
        paths = Paths.between(start, end, context.trees)
        pairs = as_first.index_select(0, first) + as_second.index_select(0, second)
        pairs = pairs + self.top(up.index_select(0, paths.top))
        return pairs + self.layout(self._layout(start, end, paths, context))

    def _layout(self, start: Tensor, end: Tensor, paths: Paths, context: Context) -> Tensor:
        """[pairs, 3]: the distance in tokens, the lengths of the two legs, and the nodes in between."""
        climb, descent = paths.lengths.clamp(max=LONGEST_LEG).unbind(1)
        has_node = torch.zeros_like(context.trees.depths).index_fill_(0, context.nodes.tokens, 1)
        nodes_so_far = has_node.cumsum(0)
        features = (
            torch.bucketize(end - start, self.distances, right=True),
            climb * (LONGEST_LEG + 1) + descent,
            (nodes_so_far[end] - nodes_so_far[start]).abs().clamp(max=NODES_BETWEEN),
        )
        return torch.stack(
            [feature + offset for feature, offset in zip(features, self.offsets, strict=True)], dim=1
        )


class PathPairs(nn.Module):
    """The published form: the Tree-LSTM runs over each pair's shortest path alone.

    A pair is its two Bi-LSTM states, the bottom-up state of the path's top, and the two top-down states.
    """

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.node_size = 2 * settings.lstm_size
        self.size = 2 * self.node_size + 3 * settings.tree_size
        self.tree = BidirectionalTreeLSTM(self.node_size, settings.tree_size)
        self.dropout = Dropout(settings.dropout)

    def context(self, states: Tensor, nodes: Nodes, trees: Trees) -> Context:
        return Context(trees, nodes, states.index_select(0, nodes.tokens), (states,))

    def forward(self, context: Context, first: Tensor, second: Tensor) -> Tensor:
        """The nodes [pairs] and [pairs] to [pairs, size]."""
        paths = Paths.between(context.nodes.tokens[first], context.nodes.tokens[second], context.trees)
        tokens, forest, ends = paths.as_forest()
        up, down = self.tree(context.prepared[0].index_select(0, tokens), forest)
        tree_states = torch.cat(
            [up[: len(first)], down.index_select(0, ends.flatten()).view(-1, 2 * down.shape[1])], dim=1
        )
        at_ends = [context.node_states.index_select(0, nodes) for nodes in (first, second)]
        return torch.cat([*at_ends, self.dropout(tree_states)], dim=1)
