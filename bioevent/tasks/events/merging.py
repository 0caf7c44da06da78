"""The graphs of several per-type models as one, so that an event can take another model's event."""

from collections.abc import Collection, Sequence

from bioevent.annotation.schema import Schema
from bioevent.tasks.events.graph import NO_ARGUMENTS, Edge, Graph, Node


def merge(graphs: Sequence[tuple[Graph, Collection[str]]], schema: Schema) -> Graph:
    """Each graph comes with the event types that it decides. No type belongs to two."""
    merged = Graph()
    for graph, event_types in graphs:
        merged.nodes |= {node: scored for node, scored in graph.nodes.items() if node.type in event_types}
    triggers_at: dict[int, list[Node]] = {}
    for node in sorted(merged.nodes, key=lambda node: -merged.nodes[node].confidence):
        triggers_at.setdefault(node.token, []).append(node)

    def resolve(edge: Edge) -> Node | None:
        """Models may agree that a word is an event and differ on its type: its own model decides."""
        filler = edge.filler
        if filler.mention or filler.type in schema.found_types or filler in merged.nodes:
            return filler
        others = (node for node in triggers_at.get(filler.token, ()) if node != edge.trigger)
        return next(others, None)

    for graph, event_types in graphs:
        moved: dict[Edge, Edge] = {}
        for edge, confidence in graph.edges.items():
            filler = resolve(edge) if edge.trigger.type in event_types else None
            if filler and (
                edge.role == NO_ARGUMENTS or schema.allows(edge.trigger.type, edge.role, filler.type)
            ):
                moved[edge] = Edge(edge.trigger, edge.role, filler)
                merged.edges[moved[edge]] = max(confidence, merged.edges.get(moved[edge], 0.0))
                if filler.mention is None and filler not in merged.nodes:
                    merged.nodes[filler] = graph.nodes[filler]
        for node, scored in graph.nodes.items():
            if node.type in schema.found_types:  # A relation may take one that no event does.
                merged.nodes.setdefault(node, scored)
        merged.same_event |= {
            frozenset(moved[edge] for edge in pair) for pair in graph.same_event if pair <= moved.keys()
        }
    return merged
