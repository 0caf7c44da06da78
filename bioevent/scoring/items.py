"""A document's events and modifications in the form that is compared: ids resolved, duplicates merged."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from bioevent.annotation.document import Attribute, Document, Event, Link, Mention, Span
from bioevent.errors import InputError, Problem
from bioevent.limits import MAX_NESTING

Filler: TypeAlias = "Mention | Node"

# The shared tasks number these only to tell fillers apart. Any other role that counts from 1, as `Arg1` and
# `Arg2` do, is a different role for each number.
UNORDERED_ROLES = frozenset({"Theme", "Cause", "Site", "Participant", "Instrument", "Product"})


class Slot(NamedTuple):
    """An argument that holds its filler itself. `Theme2` has the role "Theme" and the number 2."""

    role: str
    number: int
    filler: Filler

    @property
    def is_secondary(self) -> bool:
        return is_secondary(self.role)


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
    """What a mention is, whatever a file calls it."""
    return mention.type, tuple(sorted(mention.spans))


def attribute_name(attribute: Attribute) -> str:
    """Each value is scored as a type of its own."""
    return attribute.type if attribute.value is None else f"{attribute.type}={attribute.value}"


def align_mentions(gold: Document, answer: Document) -> dict[str, Mention]:
    """The answer's mentions by id, each given one replaced by gold's of the same type and span.

    The rest are marked as the answer's own, so that sharing an id with a gold mention means nothing.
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
    resolver = _Resolver(document, mentions, rewrite, merge_key)
    entries = [(event.id, event.type, resolver.node(event), False) for event in document.events.values()]
    for attribute in document.select(Attribute):
        if event := document.events.get(attribute.target):
            entries.append((attribute.id, attribute_name(attribute), resolver.node(event), True))

    items: dict[Hashable, Item] = {}
    for annotation_id, name, node, is_modification in entries:
        key = (name, node, is_modification) if merge_key else annotation_id
        items.setdefault(key, Item([], name, node, is_modification)).ids.append(annotation_id)
    return list(items.values())


def invalid(document: Document, cause: str, remedy: str) -> InputError:
    return InputError(Problem(document.source or Path(document.id), None, cause, remedy))


class _Resolver:
    """Builds each event's node once. Documents made in memory pass no reader, hence the checks."""

    def __init__(
        self,
        document: Document,
        mentions: Mapping[str, Mention],
        rewrite: Callable[[Node], Node],
        merge_key: Callable[[Node], Hashable] | None,
    ) -> None:
        self.document = document
        self.mentions = mentions
        self.rewrite = rewrite
        self.merge_key = merge_key
        self.nodes: dict[str, Node] = {}
        self.depths: dict[str, int] = {}
        self.survivors: dict[Hashable, Node] = {}

    def node(self, event: Event, level: int = 0) -> Node:
        """`level` counts the events above this one on the way here."""
        if level + self.depths.get(event.id, 1) > MAX_NESTING:
            cause = f"event {event.id} is on a cycle, or nested more than {MAX_NESTING} deep"
            raise invalid(self.document, cause, "remove the argument that closes the cycle or the chain")
        if event.id not in self.nodes:
            slots = tuple(self._slot(event, argument, level) for argument in event.links)
            node = self.rewrite(Node(event.type, self._mention(event, event.trigger_id), slots))
            if self.merge_key:
                node = self.survivors.setdefault(self.merge_key(node), node)
            self.nodes[event.id] = node
            below = (self.depths.get(argument.filler_id, 0) for argument in event.links)
            self.depths[event.id] = 1 + max(below, default=0)
        return self.nodes[event.id]

    def _slot(self, event: Event, argument: Link, level: int) -> Slot:
        nested = self.document.events.get(argument.filler_id)
        filler = self.node(nested, level + 1) if nested else self._mention(event, argument.filler_id)
        if argument.role not in UNORDERED_ROLES and any(a.label == f"{argument.role}1" for a in event.links):
            return Slot(argument.label, 1, filler)
        return Slot(argument.role, argument.number, filler)

    def _mention(self, event: Event, name: str) -> Mention:
        if name not in self.mentions:
            cause = f"event {event.id} refers to {name}, which is not defined as a mention"
            raise invalid(self.document, cause, f"define {name} or remove the reference")
        return self.mentions[name]
