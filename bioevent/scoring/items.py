"""Prepares a document's events and modifications for matching: resolves ids and merges duplicates."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

from bioevent.annotation.document import Attribute, Document, Equivalence, Event, Mention, Span
from bioevent.errors import InputError, Problem
from bioevent.limits import MAX_NESTING

Filler: TypeAlias = "Mention | Node"
Key = TypeVar("Key", bound=Hashable)

# The shared tasks number these only to tell fillers apart. Any other role that counts from 1, as `Arg1` and
# `Arg2` do, is a different role for each number.
UNORDERED_ROLES = frozenset({"Theme", "Cause", "Site", "Participant", "Instrument", "Product"})


class Slot(NamedTuple):
    """An argument with its filler resolved. `Theme2` has the role "Theme" and the number 2."""

    role: str
    number: int
    filler: Filler


@dataclass(frozen=True, eq=False)
class Node:
    """An event with its fillers in place. Compared by identity, so hashing never walks the nesting."""

    type: str
    trigger: Mention
    slots: tuple[Slot, ...]


@dataclass(frozen=True, eq=False)
class Item:
    """An event, or a modification of `event`. Any `ids` after the first are duplicates merged into it."""

    ids: list[str]
    type: str
    event: Node
    is_modification: bool


def is_secondary(role: str) -> bool:
    """Sites and locations, which only task 2 scores."""
    return "Site" in role or "Loc" in role


def identity(mention: Mention) -> tuple[str, tuple[Span, ...]]:
    """A mention's type and spans, which identify it across files whose ids differ."""
    return mention.type, tuple(sorted(mention.spans))


def anchor(annotation: Mention | Event) -> Mention:
    """Where it stands in the text: a mention itself, or an event's trigger."""
    return annotation.trigger if isinstance(annotation, Event) else annotation


def equivalence_groups(document: Document, key: Callable[[Mention], Key]) -> dict[Key, frozenset[Key]]:
    """Maps the `key` of each mention on an Equiv line to its group. Lines that share a key are joined."""
    groups: dict[Key, set[Key]] = {}
    for line in document.select(Equivalence):
        members = [key(document.mentions[id]) for id in line.members if id in document.mentions]
        for member in members:
            smaller, larger = sorted((groups.setdefault(m, {m}) for m in (members[0], member)), key=len)
            if smaller is not larger:
                larger |= smaller
                groups |= dict.fromkeys(smaller, larger)
    distinct = {id(group): group for group in groups.values()}.values()
    return {member: group for group in map(frozenset, distinct) for member in group}


def align_mentions(gold: Document, answer: Document) -> dict[str, Mention]:
    """The answer's mentions by id, each given one replaced by gold's of the same type and span.

    The others get a new id, so that they cannot match a gold mention by sharing its id.
    """
    entities = {identity(entity): entity for entity in reversed(gold.entities)}

    def align(mention: Mention) -> Mention:
        if mention.given and gold.mentions.get(mention.id) == mention:
            return mention  # Gold can hold one entity under two ids, with different equivalents.
        if mention.given and identity(mention) in entities:
            return entities[identity(mention)]
        return replace(mention, id=f"answer {mention.id}", given=False)

    return {name: align(mention) for name, mention in answer.mentions.items()}


def read_items(
    document: Document,
    mentions: Mapping[str, Mention],
    rewrite: Callable[[Node], Node],
    merge_key: Callable[[Node], Hashable] | None,
) -> list[Item]:
    """The events, then the modifications, in written order.

    Each event passes through `rewrite`, children first. Those with the same `merge_key` become one,
    which can in turn make their parents and modifications one. Without a key nothing is merged.
    """
    nodes: dict[str, Node] = {}
    depths: dict[str, int] = {}
    merged: dict[Hashable, Node] = {}

    # A document that was made in memory has passed no reader, so references and nesting are checked here.
    def mention(event: Event, id: str) -> Mention:
        if id not in mentions:
            cause = f"event {event.id} refers to {id}, which is not defined as a mention"
            raise invalid(document, cause, f"define {id} or remove the reference")
        return mentions[id]

    def resolve(event: Event, events_above: int = 0) -> Node:
        if events_above + depths.get(event.id, 1) > MAX_NESTING:
            cause = f"event {event.id} is on a cycle, or nested more than {MAX_NESTING} deep"
            raise invalid(document, cause, "remove the argument that closes the cycle or the chain")
        if event.id not in nodes:
            labels, slots = {link.label for link in event.links}, []
            for link in event.links:
                nested = document.events.get(link.filler_id)
                filler = resolve(nested, events_above + 1) if nested else mention(event, link.filler_id)
                is_ordered = link.role not in UNORDERED_ROLES and f"{link.role}1" in labels
                slots.append(
                    Slot(link.label, 1, filler) if is_ordered else Slot(link.role, link.number, filler)
                )
            node = rewrite(Node(event.type, mention(event, event.trigger_id), tuple(slots)))
            nodes[event.id] = merged.setdefault(merge_key(node), node) if merge_key else node
            depths[event.id] = 1 + max((depths.get(link.filler_id, 0) for link in event.links), default=0)
        return nodes[event.id]

    entries = [(event.id, event.type, resolve(event), False) for event in document.events.values()]
    entries += [
        (a.id, str(a), nodes[a.target], True) for a in document.select(Attribute) if a.target in nodes
    ]
    items: dict[Hashable, Item] = {}
    for id, name, node, is_modification in entries:
        key = (name, node, is_modification) if merge_key else id
        items.setdefault(key, Item([], name, node, is_modification)).ids.append(id)
    return list(items.values())


def invalid(document: Document, cause: str, remedy: str) -> InputError:
    return InputError(Problem(document.source or Path(document.id), None, cause, remedy))
