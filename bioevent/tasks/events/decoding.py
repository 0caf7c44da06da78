"""Graphs back to a document of whole, nested events."""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

import networkx as nx

from bioevent.annotation.document import Annotation, Attribute, Document, Event, Link, Mention, Span, free_ids
from bioevent.annotation.schema import Schema
from bioevent.limits import MAX_NESTING, MAX_SENTENCE_EVENTS, MAX_TRIGGER_ARGUMENTS, MAX_TRIGGER_EVENTS
from bioevent.tasks.events.graph import NO_ARGUMENTS, Edge, Graph, Node, text_order
from bioevent.tasks.events.grouping import Group, group_arguments

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class _Event:
    """An event that has no id yet. Its confidence is that of its weakest part."""

    trigger: Node
    arguments: tuple[tuple[str, "_Event | Node"], ...]
    confidence: float
    depth: int


def decode(
    document: Document,
    graphs: Sequence[Graph],
    schema: Schema,
    event_types: Collection[str] | None = None,
    entity_types: Collection[str] = (),
) -> Document:
    """The given annotations and the graphs' events: those of `event_types`, and those that they take.

    A found entity is kept if an event takes it, or if it is of one of the `entity_types`.
    """
    writer = _Writer(document.without_answers())
    cut: list[Span] = []
    for graph in graphs:
        events, cut_triggers = _assemble(graph, schema)
        events = [event for event in events if not event_types or event.trigger.type in event_types]
        # An event is never more confident than those that it takes, so these are kept with it.
        ranked = sorted(events, key=lambda event: (-event.confidence, event.depth))
        dropped = set(ranked[MAX_SENTENCE_EVENTS:])
        entities = [node for node in graph.nodes if node.type in entity_types]
        writer.write(graph, [*(event for event in events if event not in dropped), *entities])
        cut += (graph.nodes[trigger].span for trigger in cut_triggers | {event.trigger for event in dropped})
    if cut:
        start, end = min(cut)
        log.warning(
            f"document {document.id}: {len(cut)} trigger(s) lost events, from {document.text[start:end]!r} "
            f"at {start} on; a trigger keeps {MAX_TRIGGER_ARGUMENTS} arguments and {MAX_TRIGGER_EVENTS} "
            f"events, and a sentence {MAX_SENTENCE_EVENTS} events; split long lists into sentences"
        )
    return writer.document()


def _assemble(graph: Graph, schema: Schema) -> tuple[list[_Event], set[Node]]:
    """The events, and the triggers that have lost some to a limit.

    Inner events come first. A role filled by a trigger is filled by each event of that trigger in turn.
    """
    nesting, edges = _without_cycles(graph, schema)
    events: dict[Node, list[_Event]] = {}

    def fillers(edge: Edge) -> Sequence[_Event | Node]:
        if edge.filler not in nesting or edge.role == NO_ARGUMENTS:
            return [edge.filler]
        return [event for event in events[edge.filler] if event.depth < MAX_NESTING]

    def events_of(trigger: Node, groups: Sequence[Group]) -> Iterator[_Event]:
        for group in groups:
            confidences = [graph.nodes[trigger].confidence, *(graph.edges[edge] for _, edge in group)]
            for chosen in product(*(fillers(edge) for _, edge in group)):
                inner = [filler for filler in chosen if isinstance(filler, _Event)]
                yield _Event(
                    trigger,
                    arguments=tuple(zip((label for label, _ in group), chosen, strict=True)),
                    confidence=min(confidences + [event.confidence for event in inner]),
                    depth=1 + max((event.depth for event in inner), default=0),
                )

    cut = set()
    for trigger in reversed(list(nx.topological_sort(nesting))):
        groups, is_cut = group_arguments([edge for edge in edges[trigger] if fillers(edge)], graph, schema)
        combined = events_of(trigger, groups)
        events[trigger] = list(islice(combined, MAX_TRIGGER_EVENTS))
        if is_cut or graph.nodes[trigger].is_cut or next(combined, None):
            cut.add(trigger)
    return [event for trigger in nesting for event in events[trigger]], cut


def _without_cycles(graph: Graph, schema: Schema) -> tuple[nx.DiGraph, dict[Node, list[Edge]]]:
    """Take edges in order of confidence, and leave out any that would make an event its own argument."""
    triggers = sorted(
        (n for n in graph.nodes if n.type in schema.event_types), key=lambda n: (n.token, n.type)
    )
    nesting = nx.DiGraph()
    nesting.add_nodes_from(triggers)
    edges: dict[Node, list[Edge]] = {trigger: [] for trigger in triggers}
    for edge in sorted(graph.edges, key=lambda edge: (-graph.edges[edge], text_order(edge))):
        if edge.filler in nesting and edge.role != NO_ARGUMENTS:
            if nx.has_path(nesting, edge.filler, edge.trigger):
                continue
            nesting.add_edge(edge.trigger, edge.filler)
        edges[edge.trigger].append(edge)
    return nesting, edges


class _Writer:
    """Gives ids to events and to the mentions that they use, and collects the annotations."""

    def __init__(self, given: Document) -> None:
        self.given = given
        taken = {annotation.id for annotation in given.annotations}
        self.free_ids = {kind: free_ids(kind, taken) for kind in "TEM"}
        self.written: dict[str, list[Annotation]] = {kind: [] for kind in "TEM"}

    def write(self, graph: Graph, items: Sequence[_Event | Node]) -> None:
        ids: dict[_Event | Node, str] = {}
        for item in items:
            self._write_once(item, graph, ids)

    def document(self) -> Document:
        found = (annotation for kind in "TEM" for annotation in self.written[kind])
        return Document(self.given.id, self.given.text, (*self.given.annotations, *found), self.given.source)

    def _write_once(self, item: _Event | Node, graph: Graph, ids: dict[_Event | Node, str]) -> str:
        if item in ids:
            return ids[item]
        if isinstance(item, Node):
            ids[item] = item.mention or next(self.free_ids["T"])
            if not item.mention:
                self.written["T"].append(Mention(ids[item], item.type, (graph.nodes[item].span,)))
            return ids[item]

        trigger = self._write_once(item.trigger, graph, ids)
        arguments = tuple(
            Link(label, self._write_once(filler, graph, ids)) for label, filler in item.arguments
        )
        ids[item] = next(self.free_ids["E"])
        self.written["E"].append(
            Event(ids[item], item.trigger.type, trigger, arguments, round(item.confidence, 3))
        )
        for label in sorted(graph.nodes[item.trigger].attributes):
            name, _, value = label.partition(" ")
            self.written["M"].append(Attribute(next(self.free_ids["M"]), name, ids[item], value or None))
        return ids[item]
