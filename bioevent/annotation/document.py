"""A text and its standoff annotations. Gold and predictions are the same `Document` type.

Annotations are made with ids, as in the files. Once in a document they also give what the ids stand for:
`event.trigger_id` is "T3", and `event.trigger` is that mention. Offsets count code points of
`Document.text`, and spans are half-open.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Annotation:
    id: str
    type: str
    # Part of the task's input (an `.a1` line), rather than something to predict.
    given: bool = field(default=False, kw_only=True)

    @property
    def document(self) -> "Document":
        """The document that holds it."""
        if "document" not in vars(self):
            raise AttributeError(f"{self.id} is in no document; take it from document.annotations")
        document: Document = vars(self)["document"]
        return document

    @property
    def attributes(self) -> list["Attribute"]:
        """Such as an event's Negation."""
        return self.document.attributes_by_target.get(self.id, [])

    @property
    def referenced_ids(self) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True)
class Mention(Annotation):
    """A `T` line: an entity or a trigger. A discontinuous one has several spans."""

    spans: tuple[Span, ...]
    # Only of an entity that a model has found. It then counts as given, since events are built on it.
    confidence: float | None = None

    @property
    def start(self) -> int:
        return min(span.start for span in self.spans)

    @property
    def end(self) -> int:
        return max(span.end for span in self.spans)

    @property
    def text(self) -> str:
        return self.document.quote(self)

    def __str__(self) -> str:
        return self.text


class Link(NamedTuple):
    """An argument as files write it. `Theme2:T5` has the label "Theme2", role "Theme" and number 2."""

    label: str
    filler_id: str

    @property
    def role(self) -> str:
        return self.label.rstrip("0123456789") or self.label

    @property
    def number(self) -> int:
        return int(self.label[len(self.role) :] or 1)


class Argument(NamedTuple):
    """An argument with its filler. The `role` is as written, so it may be "Theme2"."""

    role: str
    filler: "Mention | Event"

    @property
    def text(self) -> str:
        return self.filler.text


class _WithArguments(Annotation):
    links: tuple[Link, ...]

    @property
    def arguments(self) -> tuple[Argument, ...]:
        events, mentions = self.document.events, self.document.mentions
        return tuple(Argument(label, events.get(id) or mentions[id]) for label, id in self.links)

    @property
    def referenced_ids(self) -> tuple[str, ...]:
        return tuple(link.filler_id for link in self.links)

    def __str__(self) -> str:
        """As in `Regulation[Negation](Cause=IL-4, Theme=Phosphorylation(Theme=STAT6))`."""
        attributes = "".join(f"[{attribute}]" for attribute in self.attributes)
        arguments = sorted(self.arguments, key=lambda argument: argument.role)
        return f"{self.type}{attributes}({', '.join(f'{role}={filler}' for role, filler in arguments)})"


@dataclass(frozen=True)
class Event(_WithArguments):
    """An `E` line. Fillers are mentions or other events, and a role may repeat."""

    trigger_id: str
    links: tuple[Link, ...]
    confidence: float | None = None

    @property
    def trigger(self) -> Mention:
        return self.document.mentions[self.trigger_id]

    @property
    def text(self) -> str:
        """The text of its trigger."""
        return self.trigger.text

    @property
    def referenced_ids(self) -> tuple[str, ...]:
        return (self.trigger_id, *super().referenced_ids)


@dataclass(frozen=True)
class Relation(_WithArguments):
    """An `R` line."""

    links: tuple[Link, ...]
    confidence: float | None = None


@dataclass(frozen=True)
class _WithTarget(Annotation):
    target: str  # The id of the annotation that this one is about.

    @property
    def referenced_ids(self) -> tuple[str, ...]:
        return (self.target,)


@dataclass(frozen=True)
class Attribute(_WithTarget):
    """An `M` or `A` line, such as Negation. A flag has no value."""

    value: str | None = None

    def __str__(self) -> str:
        return self.type if self.value is None else f"{self.type}={self.value}"


@dataclass(frozen=True)
class Equivalence(Annotation):
    """A `*` line: mentions that name the same thing. Its id is always "*"."""

    members: tuple[str, ...]

    @property
    def referenced_ids(self) -> tuple[str, ...]:
        return self.members


@dataclass(frozen=True)
class Normalization(_WithTarget):
    """An `N` line: a database entry, such as "UniProt:P04637", and its name."""

    reference: str
    text: str


@dataclass(frozen=True)
class Note(_WithTarget):
    """A `#` line."""

    text: str


Kind = TypeVar("Kind", bound=Annotation)


@dataclass(frozen=True)
class Document:
    """`id` is the path below the corpus folder, without suffix; `source` is the text's file, if any.

    In a `raw` document nobody has marked the entities, which is not the same as its having none.
    """

    id: str
    text: str
    annotations: tuple[Annotation, ...] = ()
    source: Path | None = field(default=None, compare=False)
    raw: bool = False

    def __post_init__(self) -> None:
        # Copies, since the same annotation may stand in several documents.
        copies = tuple(object.__new__(type(annotation)) for annotation in self.annotations)
        for copy, annotation in zip(copies, self.annotations, strict=True):
            vars(copy).update(vars(annotation), document=self)
        object.__setattr__(self, "annotations", copies)

    def select(self, kind: type[Kind]) -> tuple[Kind, ...]:
        return tuple(annotation for annotation in self.annotations if isinstance(annotation, kind))

    @cached_property
    def mentions(self) -> dict[str, Mention]:
        return {mention.id: mention for mention in self.select(Mention)}

    @cached_property
    def events(self) -> dict[str, Event]:
        return {event.id: event for event in self.select(Event)}

    @cached_property
    def relations(self) -> dict[str, Relation]:
        return {relation.id: relation for relation in self.select(Relation)}

    @cached_property
    def attributes_by_target(self) -> dict[str, list[Attribute]]:
        by_target: dict[str, list[Attribute]] = {}
        for attribute in self.select(Attribute):
            by_target.setdefault(attribute.target, []).append(attribute)
        return by_target

    @cached_property
    def entities(self) -> tuple[Mention, ...]:
        """The given mentions."""
        return tuple(mention for mention in self.mentions.values() if mention.given)

    def quote(self, mention: Mention) -> str:
        return " ".join(self.text[start:end] for start, end in mention.spans)

    def without_answers(self) -> "Document":
        """What a system is allowed to see."""
        given = tuple(annotation for annotation in self.annotations if annotation.given)
        return replace(self, annotations=given)


def free_ids(letter: str, taken: Collection[str]) -> Iterator[str]:
    """The ids T1, T2 and so on, without those that are taken."""
    return (f"{letter}{number}" for number in count(1) if f"{letter}{number}" not in taken)
