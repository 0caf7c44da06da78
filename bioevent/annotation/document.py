"""A text and its standoff annotations. Gold and predictions are the same `Document` type.

Annotations refer to one another by id, as they do in the files. Offsets count code points of
`Document.text`, and spans are half-open.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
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


class Argument(NamedTuple):
    """`Theme2:T5` has the label "Theme2", the role "Theme", the number 2 and the filler "T5"."""

    label: str
    filler: str

    @property
    def role(self) -> str:
        return self.label.rstrip("0123456789") or self.label

    @property
    def number(self) -> int:
        return int(self.label[len(self.role) :] or 1)


@dataclass(frozen=True)
class Event(Annotation):
    """An `E` line. Fillers are mentions or other events, and a role may repeat."""

    trigger: str
    arguments: tuple[Argument, ...]
    confidence: float | None = None


@dataclass(frozen=True)
class Relation(Annotation):
    """An `R` line."""

    arguments: tuple[Argument, ...]
    confidence: float | None = None


@dataclass(frozen=True)
class Attribute(Annotation):
    """An `M` or `A` line, such as Negation. A flag has no value."""

    target: str
    value: str | None = None


@dataclass(frozen=True)
class Equivalence(Annotation):
    """A `*` line: mentions that name the same thing. Its id is always "*"."""

    members: tuple[str, ...]


@dataclass(frozen=True)
class Normalization(Annotation):
    """An `N` line: a database entry, such as "UniProt:P04637", and its name."""

    target: str
    reference: str
    text: str


@dataclass(frozen=True)
class Note(Annotation):
    """A `#` line."""

    target: str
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

    def select(self, kind: type[Kind]) -> tuple[Kind, ...]:
        return tuple(annotation for annotation in self.annotations if isinstance(annotation, kind))

    @cached_property
    def mentions(self) -> dict[str, Mention]:
        return {mention.id: mention for mention in self.select(Mention)}

    @cached_property
    def events(self) -> dict[str, Event]:
        return {event.id: event for event in self.select(Event)}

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

    def _repr_html_(self) -> str:
        """How a notebook displays it. The viewer is built on this module, so it is imported only now."""
        from bioevent.pages.viewer import notebook_frame

        return notebook_frame(self)
