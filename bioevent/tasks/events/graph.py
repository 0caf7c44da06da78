"""The events of one sentence, in the form that the network learns and predicts."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from bioevent.annotation.document import Span
from bioevent.annotation.schema import Schema

# The role of an edge from a trigger to itself, which stands for an event without arguments.
NO_ARGUMENTS = "(none)"


class Node(NamedTuple):
    """A given entity (`mention` is its id), or a trigger or entity to be found, at its head token.

    A token can hold several nodes, and one trigger node stands for all the events of its type there.
    """

    token: int
    type: str
    mention: str | None = None


class Edge(NamedTuple):
    trigger: Node
    role: str
    filler: Node


@dataclass
class ScoredNode:
    """What was predicted of a node that is not given. `span` is in characters of the document."""

    span: Span
    confidence: float = 1.0
    attributes: set[str] = field(default_factory=set)
    # Whether it is a trigger that has lost edges to the limit on arguments.
    is_cut: bool = False


@dataclass
class Graph:
    """`edges` maps to confidences. `same_event` has the pairs of a trigger's edges that share an event."""

    nodes: dict[Node, ScoredNode] = field(default_factory=dict)
    edges: dict[Edge, float] = field(default_factory=dict)
    same_event: set[frozenset[Edge]] = field(default_factory=set)

    def edges_by_trigger(self) -> dict[Node, list[Edge]]:
        grouped: dict[Node, list[Edge]] = {}
        for edge in self.edges:
            grouped.setdefault(edge.trigger, []).append(edge)
        return grouped

    def possible_same_event(self, schema: Schema) -> list[tuple[Edge, Edge]]:
        """The pairs of edges that the schema lets into one event, each with the earlier filler first."""
        pairs = []
        for trigger, edges in self.edges_by_trigger().items():
            roles = schema.event_types[trigger.type].roles
            arguments = sorted((edge for edge in edges if edge.role in roles), key=text_order)
            pairs += [
                (a, b) for a, b in combinations(arguments, 2) if a.role != b.role or roles[a.role].most > 1
            ]
        return pairs


def text_order(edge: Edge) -> tuple[int, str, str]:
    return edge.filler.token, edge.filler.type, edge.role
