"""The labels that the trigger and argument detectors choose from, and gold graphs as arrays of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bioevent.annotation.schema import WORD, Schema
from bioevent.layers.inputs import StringLists, listed
from bioevent.layers.tensors import IGNORED, table
from bioevent.tasks.events.graph import Edge, Graph, Node
from bioevent.text.sentence import Sentence


@dataclass
class EventLabels(StringLists):
    """A trigger or role label is a set, written with spaces: one word can trigger events of two types."""

    triggers: list[str]
    roles: list[str]
    attributes: list[str]

    @classmethod
    def learn(cls, graphs: Sequence[Graph]) -> "EventLabels":
        return cls(
            triggers=listed(label for graph in graphs for label in _trigger_labels(graph).values()),
            roles=listed(label for graph in graphs for label in _role_labels(graph).values()),
            attributes=sorted({a for g in graphs for scored in g.nodes.values() for a in scored.attributes}),
        )

    def same_event_row(self, a: Edge, b: Edge, places: dict[Node, int]) -> tuple[int, ...]:
        """Two edges of one trigger, as `ArgumentDetector.same_event_logits` takes them."""
        return places[a.trigger], places[a.filler], places[b.filler], *self.index("roles", (a.role, b.role))


@dataclass
class EventTargets:
    """Gold for one sentence, or for a batch. Nodes are numbered as in `list_nodes`."""

    weights: np.ndarray  # [tokens] in the loss; 0 in a passage, whose events are learnt from its sentences
    triggers: np.ndarray  # [tokens] trigger label
    joins: np.ndarray  # [tokens] 1 if a trigger goes on to the next token, 0 at its edges, else IGNORED
    attributes: np.ndarray  # [nodes, attributes]
    edges: np.ndarray  # [edges, 3] trigger, filler, role label
    same_event: np.ndarray  # [pairs of edges, 6] a `same_event_row`, and whether the two share an event

    @classmethod
    def of(
        cls, sentence: Sentence, graph: Graph, nodes: list[Node], schema: Schema, labels: EventLabels
    ) -> "EventTargets":
        places = {node: i for i, node in enumerate(nodes)}
        triggers = np.zeros(len(sentence), np.int64)
        by_token = _trigger_labels(graph)
        triggers[list(by_token)] = labels.index("triggers", by_token.values())
        attributes = np.zeros((len(nodes), len(labels.attributes)), np.float32)
        for node, scored in graph.nodes.items():
            attributes[places[node], labels.index("attributes", scored.attributes)] = 1
        edges = (
            (places[trigger], places[filler], *labels.index("roles", [label]))
            for (trigger, filler), label in _role_labels(graph).items()
        )
        same_event = (
            (*labels.same_event_row(a, b, places), frozenset((a, b)) in graph.same_event)
            for a, b in graph.possible_same_event(schema)
        )
        weights, joins = np.ones(len(sentence), np.float32), _joins(sentence, graph)
        return cls(weights, triggers, joins, attributes, table(edges, 3), table(same_event, 6))

    @classmethod
    def join(cls, sentences: Sequence["EventTargets"]) -> "EventTargets":
        nodes = np.array([len(sentence.attributes) for sentence in sentences])
        first_nodes = nodes.cumsum() - nodes
        batch = cls(*map(np.concatenate, zip(*(vars(s).values() for s in sentences), strict=True)))
        batch.edges[:, :2] += first_nodes.repeat([len(s.edges) for s in sentences])[:, None]
        batch.same_event[:, :3] += first_nodes.repeat([len(s.same_event) for s in sentences])[:, None]
        return batch


def list_nodes(sentence: Sentence, graph: Graph, every_word: bool) -> list[Node]:
    """The given entities, and then the triggers. `every_word` makes each other word a candidate argument."""
    nodes = [Node(token, mention.type, mention.id) for token, mention in sentence.entities]
    if every_word:
        taken = {node.token for node in nodes} - {e.filler.token for e in graph.edges if not e.filler.mention}
        nodes += [Node(token, WORD) for token in range(len(sentence)) if token not in taken]
    return nodes + list(graph.nodes)


def _trigger_labels(graph: Graph) -> dict[int, str]:
    types: dict[int, list[str]] = {}
    for node in graph.nodes:
        types.setdefault(node.token, []).append(node.type)
    return {token: " ".join(sorted(names)) for token, names in types.items()}


def _role_labels(graph: Graph) -> dict[tuple[Node, Node], str]:
    roles: dict[tuple[Node, Node], list[str]] = {}
    for edge in graph.edges:
        roles.setdefault((edge.trigger, edge.filler), []).append(edge.role)
    return {pair: " ".join(sorted(names)) for pair, names in roles.items()}


def _joins(sentence: Sentence, graph: Graph) -> np.ndarray:
    """Only the gaps in and next to a trigger are learnt, since decoding looks at no others."""
    joins = np.full(len(sentence), IGNORED, np.int64)
    starts, ends = (np.array(offsets) for offsets in zip(*sentence.spans, strict=True))
    for scored in graph.nodes.values():
        first, last = starts.searchsorted(scored.span.start), ends.searchsorted(scored.span.end)
        around = slice(max(first - 1, 0), last + 1)
        joins[around] = np.maximum(joins[around], 0)
        joins[first:last] = 1
    joins[-1] = IGNORED
    return joins
