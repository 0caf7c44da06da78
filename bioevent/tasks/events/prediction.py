"""From encoded sentences to graphs of events, by one network or by the average of several."""

from collections.abc import Sequence
from typing import Protocol

from torch import Tensor

from bioevent.annotation.schema import Schema
from bioevent.layers.batch import Nodes, Tokens
from bioevent.layers.pairs import PairEncoder
from bioevent.layers.tensors import average, table
from bioevent.tasks.events.arguments import ArgumentDetector
from bioevent.tasks.events.graph import Graph
from bioevent.tasks.events.targets import list_nodes
from bioevent.tasks.events.triggers import TriggerDetector
from bioevent.text.sentence import Sentence

# Like the thresholds in conf/model, it was chosen on a held-out quarter of GE11 train.
SAME_EVENT_THRESHOLD = 0.4
# Pairs of edges are scored so many at a time, as a long list of names can make millions.
BATCH_EDGE_PAIRS = 10_000


class EventNetwork(Protocol):
    triggers: TriggerDetector
    tree: PairEncoder
    arguments: ArgumentDetector


def find_events(
    members: Sequence[tuple[EventNetwork, Tokens, Tensor]], sentences: Sequence[Sentence], schema: Schema
) -> list[Graph]:
    """Each member is a network, its input for these sentences, and its Bi-LSTM's states."""
    first, tokens, _ = members[0]
    triggers = average(network.triggers(states).probabilities() for network, _, states in members)
    graphs = first.triggers.decode(triggers, sentences, tokens.grid, schema)

    every_word = first.arguments.settings.is_paper
    listed = [list_nodes(*pair, every_word) for pair in zip(sentences, graphs, strict=True)]
    nodes = Nodes.of([first.tree.vocabulary.number(sentence_nodes) for sentence_nodes in listed], tokens.grid)
    candidates = first.arguments.candidates(nodes, tokens)
    sources = first.arguments.is_trigger(nodes)
    detectors = [
        (network.arguments, network.tree(states, nodes, x.trees, sources)) for network, x, states in members
    ]
    roles = average(detector(pairs, candidates).probabilities() for detector, pairs in detectors)
    with_graphs = [(graph, node) for graph, in_graph in zip(graphs, listed, strict=True) for node in in_graph]
    first.arguments.decode(roles, candidates, with_graphs, schema)

    # Only now that the edges are known can pairs of them be asked whether they share an event.
    edge_pairs, rows, first_node = [], [], 0
    for graph, sentence_nodes in zip(graphs, listed, strict=True):
        places = {node: place for place, node in enumerate(sentence_nodes, first_node)}
        first_node += len(sentence_nodes)
        for a, b in graph.possible_same_event(schema):
            edge_pairs.append((graph, frozenset((a, b))))
            rows.append(first.arguments.labels.same_event_row(a, b, places))
    for start in range(0, len(rows), BATCH_EDGE_PAIRS):
        batch = table(rows[start : start + BATCH_EDGE_PAIRS], 5)
        (shared,) = average(
            (detector.same_event_logits(pairs, batch).sigmoid(),) for detector, pairs in detectors
        )
        for row in (shared > SAME_EVENT_THRESHOLD).nonzero()[0]:
            graph, edges = edge_pairs[start + row]
            graph.same_event.add(edges)
    return graphs
