"""The events of one sentence, in the form that the network learns and predicts."""

from dataclasses import dataclass, field
from itertools import combinations

from bioevent.annotation.document import Span
from bioevent.annotation.schema import Schema

# The role of an edge from a trigger to itself, which stands for an event without arguments.
NO_ARGUMENTS = "(none)"
# The type of a filler known only as a word, to be resolved to whichever event that word triggers.
WORD = "(word)"


@dataclass(frozen=True)
class Node:
    """A given entity (`mention` is its id), or a trigger or entity to be found, at its head token.

    A token can hold several nodes, and one trigger node stands for all the events of its type there.
    """

    token: int
    type: str
    mention: str | None = None


@dataclass(frozen=True)
class Edge:
    trigger: Node
    role: str
    filler: Node


@dataclass
class Finding:
    """What is known of a node that is not given. `span` is in characters of the document."""

    span: Span
    confidence: float = 1.0
    attributes: set[str] = field(default_factory=set)


@dataclass
class Graph:
    """`edges` maps to confidences. `mates` are the pairs of a trigger's edges that belong to one event."""

    nodes: dict[Node, Finding] = field(default_factory=dict)
    edges: dict[Edge, float] = field(default_factory=dict)
    mates: set[frozenset[Edge]] = field(default_factory=set)

    def edges_by_trigger(self) -> dict[Node, list[Edge]]:
        grouped: dict[Node, list[Edge]] = {}
        for edge in self.edges:
            grouped.setdefault(edge.trigger, []).append(edge)
        return grouped

    def possible_mates(self, schema: Schema) -> list[tuple[Edge, Edge]]:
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
