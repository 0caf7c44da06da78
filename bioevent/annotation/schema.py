"""What a corpus annotates and what may be an argument of what, learnt from its training documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from bioevent.annotation.document import Attribute, Document, Event, Link, Mention, Relation

# The type of a filler that is known only as a word. It stands for whichever event that word triggers.
WORD = "(word)"


@dataclass(frozen=True)
class Role:
    """What may fill one role of one event type, and how many fillers an event may have in it."""

    entity_types: list[str]
    takes_events: bool
    most: int  # fillers in one event


@dataclass(frozen=True)
class EventType:
    """`shapes` are the sets of roles that occur together, and `attributes` those its events have had."""

    roles: dict[str, Role]
    shapes: list[list[str]]
    attributes: list[str]

    def role_of(self, argument: Link) -> str:
        return argument.label if argument.label in self.roles else argument.role


@dataclass(frozen=True)
class RelationType:
    """`roles` label its source and its target, and `pairs` are the types that those two have had."""

    roles: list[str]
    pairs: list[list[str]]
    # False if its source always comes first in the text, as corpora write a relation without direction.
    is_directed: bool = True


@dataclass(frozen=True)
class Schema:
    """`found_types` are the entities, such as sites, that are not given but that events or relations need.

    `paired_roles` maps a role to the one whose number it takes: `Site2` is the site of `Theme2`.
    """

    given_types: list[str]
    found_types: list[str]
    event_types: dict[str, EventType]
    paired_roles: dict[str, str]
    # False if no event stands without a given entity, so that sentences without one can be skipped.
    events_without_entities: bool
    relation_types: dict[str, RelationType]
    # The attributes that each type of given mention has had.
    mention_attributes: dict[str, list[str]]
    # How many sentences back a relation is looked for. It is learnt once the sentences are known.
    reach: int = 0
    # Whether a relation is a fact of its document, which any two mentions of its names may state.
    bags: bool = False

    @classmethod
    def learn(cls, documents: Sequence[Document], bags: bool = False) -> "Schema":
        events: dict[str, list[Event]] = defaultdict(list)
        attributes: dict[str, set[str]] = defaultdict(set)
        mention_attributes: dict[str, set[str]] = defaultdict(set)
        found_types = set()
        events_without_entities = False
        for document in documents:
            for event in document.events.values():
                events[event.type].append(event)
                mentions = [filler for _, filler in event.arguments if isinstance(filler, Mention)]
                found_types |= {mention.type for mention in mentions if not mention.given}
                events_without_entities |= len(mentions) == len(event.links) and not any(
                    m.given for m in mentions
                )
            for _, *ends in learnable_relations(document):
                found_types |= {end.type for end in ends if not end.given}
            for attribute in document.select(Attribute):
                if attribute.target in document.events:
                    attributes[document.events[attribute.target].type].add(attribute_label(attribute))
                elif (
                    (target := document.mentions.get(attribute.target))
                    and target.given
                    and not attribute.given
                ):
                    mention_attributes[target.type].add(attribute_label(attribute))
        every_event = [event for group in events.values() for event in group]
        # `Theme2` is another `Theme`, but `Arg1` and `Arg2` are two roles if no argument is a plain `Arg`.
        arguments = [argument for event in every_event for argument in event.links]
        labels = {argument.label for argument in arguments}
        unnumbered = {a.role for a in arguments if a.role in labels or f"{a.role}1" not in labels}
        return cls(
            given_types=sorted({mention.type for document in documents for mention in document.entities}),
            found_types=sorted(found_types - events.keys()),
            event_types={
                name: _learn_event_type(events[name], attributes[name], unnumbered) for name in sorted(events)
            },
            paired_roles=_learn_paired_roles(every_event, unnumbered),
            events_without_entities=events_without_entities,
            relation_types=_learn_relation_types(documents),
            mention_attributes={name: sorted(labels) for name, labels in sorted(mention_attributes.items())},
            bags=bags,
        )

    def with_events_of(self, other: "Schema") -> "Schema":
        """Adds the other's event types. `events_without_entities` stays, so the same sentences are read."""
        return replace(
            self,
            found_types=sorted({*self.found_types, *other.found_types}),
            event_types=other.event_types,
            paired_roles=other.paired_roles,
        )

    @property
    def has_triggers(self) -> bool:
        """Whether the trigger detector has anything to learn. It finds the `found_types` too."""
        return bool(self.event_types or self.found_types)

    @cached_property
    def related_types(self) -> set[str]:
        """The types of entity and of event that relations join."""
        return {name for known in self.relation_types.values() for pair in known.pairs for name in pair}

    @property
    def related_found_types(self) -> set[str]:
        """Entities of these types are found even where no event takes them, since a relation may."""
        return self.related_types.intersection(self.found_types)

    @property
    def has_relations_or_attributes(self) -> bool:
        """Whether the relation detector has anything to learn. Attributes of events do not count."""
        return bool(self.relation_types or self.mention_attributes)

    def may_hold_events(self, entities: Sequence[object]) -> bool:
        """Whether a sentence with these given entities is worth parsing."""
        return bool(entities) or self.events_without_entities

    def relations_between(self, source: str, target: str) -> list[str]:
        return [name for name, known in self.relation_types.items() if [source, target] in known.pairs]

    def allows(self, event_type: str, role: str, filler_type: str) -> bool:
        """A role that has taken one type of event may take any: small corpora show few of the pairs."""
        known = self.event_types.get(event_type)
        if known is None or role not in known.roles:
            return False
        fillers = known.roles[role]
        return filler_type in fillers.entity_types or (
            fillers.takes_events and filler_type in self.event_types
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Schema":
        event_types = {
            name: EventType(**{**fields, "roles": {role: Role(**r) for role, r in fields["roles"].items()}})
            for name, fields in saved["event_types"].items()
        }
        relation_types = {name: RelationType(**fields) for name, fields in saved["relation_types"].items()}
        return cls(**{**saved, "event_types": event_types, "relation_types": relation_types})


def learnable_relations(document: Document) -> Iterator[tuple[Relation, Mention, Mention]]:
    """The answers with two ends, and their source and target: `Arg1` before `Arg2`.

    An event's trigger stands for the event.
    """
    for relation in document.select(Relation):
        ends = [
            (label, document.events[id].trigger if id in document.events else document.mentions.get(id))
            for label, id in relation.links
        ]
        placed = [(label, mention) for label, mention in ends if mention]
        if not relation.given and len(ends) == len({mention for _, mention in placed}) == 2:
            # If both have one label, the relation has no direction, and is learnt from left to right.
            (_, source), (_, target) = sorted(placed, key=lambda end: (end[0], end[1].start))
            yield relation, source, target


def attribute_label(attribute: Attribute) -> str:
    """A flag's name, or a name and a value, as in "Certainty Low". A name holds no space."""
    return attribute.type if attribute.value is None else f"{attribute.type} {attribute.value}"


def _learn_event_type(events: Iterable[Event], attributes: set[str], unnumbered: set[str]) -> EventType:
    entity_types: dict[str, set[str]] = defaultdict(set)
    takes_events = set()
    most: Counter[str] = Counter()
    shapes = set()
    for event in events:
        filled = [(a.role if a.role in unnumbered else a.label, a.filler_id) for a in event.links]
        counts = Counter(role for role, _ in filled)
        most |= counts
        shapes.add(tuple(sorted(counts)))
        for role, filler in filled:
            if filler in event.document.events:
                takes_events.add(role)
            else:
                entity_types[role].add(event.document.mentions[filler].type)
    # Roles that more shapes have come first, which is the order in which they are written.
    order = sorted(most, key=lambda role: (-sum(role in shape for shape in shapes), role))
    roles = {role: Role(sorted(entity_types[role]), role in takes_events, most[role]) for role in order}
    return EventType(roles, [list(shape) for shape in sorted(shapes)], sorted(attributes))


def _learn_relation_types(documents: Sequence[Document]) -> dict[str, RelationType]:
    roles: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    pairs, directed = defaultdict(set), set()
    for document in documents:
        for relation, source, target in learnable_relations(document):
            roles[relation.type][tuple(sorted(label for label, _ in relation.links))] += 1
            pairs[relation.type].add((source.type, target.type))
            if source.start > target.start:
                directed.add(relation.type)
    return {
        name: RelationType(
            list(roles[name].most_common(1)[0][0]), sorted(map(list, pairs[name])), name in directed
        )
        for name in sorted(pairs)
    }


def _learn_paired_roles(events: Sequence[Event], unnumbered: set[str]) -> dict[str, str]:
    """A role is paired with another if it skips numbers, and only ever has a number that the other has."""
    skips = set()
    partners: dict[str, set[str]] = {}
    for event in events:
        counts = Counter(argument.role for argument in event.links)
        for argument in event.links:
            if argument.number > 1:
                alike = {other.role for other in event.links if other.number == argument.number} & unnumbered
                partners[argument.role] = partners.get(argument.role, alike) & (alike - {argument.role})
                if argument.number > counts[argument.role]:
                    skips.add(argument.role)
    return {role: min(partners[role] - skips) for role in sorted(skips) if partners[role] - skips}
