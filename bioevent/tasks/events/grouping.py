"""Sorting the edges of one trigger into the argument lists of its events."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import networkx as nx

from bioevent.annotation.schema import EventType, Schema
from bioevent.limits import MAX_TRIGGER_ARGUMENTS, MAX_TRIGGER_EVENTS
from bioevent.tasks.events.graph import NO_ARGUMENTS, Edge, Graph, text_order

# The arguments of one event, each under its label: "Theme", "Theme2".
Group = tuple[tuple[str, Edge], ...]


def group_arguments(edges: Sequence[Edge], graph: Graph, schema: Schema) -> tuple[list[Group], bool]:
    """Each group is a largest set of edges that share an event, cut to roles that go together.

    Also returns whether a limit has left any out.
    """
    if not edges:
        return [], False
    event_type = schema.event_types[edges[0].trigger.type]
    ranked = sorted(edges, key=lambda edge: (-graph.edges[edge], text_order(edge)))[:MAX_TRIGGER_ARGUMENTS]
    arguments = [edge for edge in ranked if edge.role != NO_ARGUMENTS]
    # A site follows its theme into whichever events that is in, and has no say in forming them.
    followers = [edge for edge in arguments if schema.paired_roles.get(edge.role) in event_type.roles]
    leaders = [edge for edge in arguments if edge not in followers]

    joined = nx.Graph()
    joined.add_nodes_from(range(len(leaders)))
    joined.add_edges_from(
        (i, j) for i, j in combinations(joined, 2) if _may_join(leaders[i], leaders[j], graph, event_type)
    )
    groups: list[Group] = [()] if len(arguments) < len(ranked) else []
    cliques = list(islice(nx.find_cliques(joined), MAX_TRIGGER_EVENTS + 1))
    for clique in sorted(map(sorted, cliques[:MAX_TRIGGER_EVENTS])):
        core = _number(_within_counts([leaders[i] for i in clique], event_type))
        for group in islice(_with_followers(core, followers, graph, schema), MAX_TRIGGER_EVENTS + 1):
            if shaped := _best_shape(group, graph, event_type):
                groups.append(shaped)

    # Cutting can leave a group that is only a part of another.
    contents = {group: {edge for _, edge in group} for group in groups[:MAX_TRIGGER_EVENTS]}
    whole = [g for g in contents if not g or not any(contents[g] < other for other in contents.values())]
    return whole, len(ranked) < len(edges) or max(len(cliques), len(groups)) > MAX_TRIGGER_EVENTS


def _may_join(a: Edge, b: Edge, graph: Graph, event_type: EventType) -> bool:
    return frozenset((a, b)) in graph.same_event and (a.role != b.role or event_type.roles[a.role].most > 1)


def _within_counts(ranked: Sequence[Edge], event_type: EventType) -> list[Edge]:
    return [
        edge
        for role, limits in event_type.roles.items()
        for edge in sorted([edge for edge in ranked if edge.role == role][: limits.most], key=text_order)
    ]


def _number(edges: Sequence[Edge]) -> Group:
    seen: Counter[str] = Counter()
    group = []
    for edge in edges:
        seen[edge.role] += 1
        is_numbered = seen[edge.role] > 1 and not edge.role[-1].isdigit()
        group.append((f"{edge.role}{seen[edge.role]}" if is_numbered else edge.role, edge))
    return tuple(group)


def _with_followers(group: Group, followers: Sequence[Edge], graph: Graph, schema: Schema) -> Iterator[Group]:
    """A theme with two sites makes two events."""
    if not group:
        yield ()
        return
    (label, leader), *rest = group
    number = label.removeprefix(leader.role)
    sites = [
        edge
        for edge in followers
        if schema.paired_roles[edge.role] == leader.role and frozenset((leader, edge)) in graph.same_event
    ]
    for others in _with_followers(tuple(rest), followers, graph, schema):
        if not sites:
            yield ((label, leader), *others)
        for edge in sites:
            yield ((label, leader), *others, (edge.role + number, edge))


def _best_shape(group: Group, graph: Graph, event_type: EventType) -> Group:
    roles = {edge.role for _, edge in group}
    fitted = (
        tuple((label, edge) for label, edge in group if edge.role in shape)
        for shape in event_type.shapes
        if roles.issuperset(shape)
    )
    return max(fitted, key=lambda kept: sum(graph.edges[edge] for _, edge in kept), default=())
