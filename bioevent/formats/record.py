"""A `Document` as a plain JSON record, and back. Later releases must go on reading every version."""

import re
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, TypeVar

from bioevent.annotation.document import (
    Annotation,
    Attribute,
    Document,
    Equivalence,
    Event,
    Link,
    Mention,
    Normalization,
    Note,
    Relation,
    Span,
)
from bioevent.formats.lines import ID, NAME, Malformed
from bioevent.formats.validation import is_safe_id

FORMAT_VERSION = 1

# Each list of a record: what it holds, and how its ids may start, so that it converts to standoff.
_LISTS: dict[str, tuple[type[Annotation], str]] = {
    "entities": (Mention, "T"),
    "mentions": (Mention, "T"),
    "events": (Event, "E"),
    "relations": (Relation, "R"),
    "attributes": (Attribute, "AM"),
    "equivalences": (Equivalence, "*"),
    "normalizations": (Normalization, "N"),
    "notes": (Note, "#"),
}
_LIST_OF = {kind: key for key, (kind, _) in _LISTS.items() if key != "entities"}
_JSON_NAMES = {str: "a string", int: "a whole number", list: "a list", bool: "true or false"}
_SURROGATE = re.compile("[\ud800-\udfff]")

Value = TypeVar("Value")


def to_record(document: Document) -> dict[str, Any]:
    record: dict[str, Any] = {"format_version": FORMAT_VERSION, "id": document.id, "text": document.text}
    if document.raw and not document.annotations:
        return record
    record |= {key: [] for key in _LISTS}
    for annotation in document.annotations:
        item = {"id": annotation.id, "type": annotation.type, **_details(annotation, document)}
        if isinstance(annotation, Mention | Event | Relation) and annotation.confidence is not None:
            item["confidence"] = float(annotation.confidence)
        if isinstance(annotation, Equivalence):
            del item["id"]
        if isinstance(annotation, Mention) and annotation.given:
            record["entities"].append(item)
        else:
            record[_LIST_OF[type(annotation)]].append(item | {"given": True} if annotation.given else item)
    return record


def from_record(value: object) -> tuple[Document, list[str | None]]:
    """The document, not yet validated, and the text that each annotation quotes. Raises `Malformed`."""
    record = _Object.of(value, "the record")
    if record.has("format_version") and (version := record.get("format_version", int)) != FORMAT_VERSION:
        raise Malformed(
            f"the record has format version {version}, and this release reads {FORMAT_VERSION}",
            "upgrade bioevent",
        )
    id, text = _document_id(record), record.get("text", str)
    items = [(key, item) for key in _LISTS if record.has(key) for item in record.objects(key)]
    if not items and not record.has("entities"):
        return Document(id, text, raw=True), []
    # Required beside other annotations, so that a misspelt key does not pass for a text without entities.
    record.get("entities", list)

    taken = {item.get("id", str) for _, item in items if item.has("id")}
    free_ids = {letters: _free_ids(letters[0], taken) for _, letters in _LISTS.values()}
    annotations, quotes = [], []
    for key, item in items:
        kind, letters = _LISTS[key]
        annotation = _annotation(kind, item.id(letters) if item.has("id") else next(free_ids[letters]), item)
        given = key == "entities" or (item.has("given") and item.get("given", bool))
        annotations.append(replace(annotation, given=given))
        quotes.append(item.get("text", str) if kind is Mention and item.has("text") else None)
    return Document(id, text, tuple(annotations)), quotes


def _details(annotation: Annotation, document: Document) -> dict[str, Any]:
    match annotation:
        case Mention():
            details = {"start": annotation.start, "end": annotation.end, "text": document.quote(annotation)}
            spans = [span._asdict() for span in annotation.spans]
            return details | {"spans": spans} if len(spans) > 1 else details
        case Event():
            return {"trigger": annotation.trigger_id, "arguments": _argument_items(annotation.links)}
        case Relation():
            return {"arguments": _argument_items(annotation.links)}
        case Attribute():
            return {"target": annotation.target} | ({"value": annotation.value} if annotation.value else {})
        case Equivalence():
            return {"members": list(annotation.members)}
        case Normalization():
            return {"target": annotation.target, "reference": annotation.reference, "text": annotation.text}
        case Note():
            return {"target": annotation.target, "text": annotation.text}
    raise TypeError(f"a record has no place for {annotation!r}")


def _argument_items(arguments: tuple[Link, ...]) -> list[dict[str, str]]:
    return [{"role": label, "filler": filler} for label, filler in arguments]


@dataclass(frozen=True)
class _Object:
    """A JSON object whose fields are checked as they are taken. `place` names it in messages."""

    fields: dict[str, Any]
    place: str

    @classmethod
    def of(cls, value: object, place: str) -> "_Object":
        if not isinstance(value, dict):
            raise Malformed(f"{place} is not a JSON object", 'write it as {"key": value, ...}')
        return cls(value, place)

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def wrong(self, key: str, wanted: str) -> Malformed:
        if key not in self.fields:
            return Malformed(f'{self.place} has no "{key}"', f"add it, as {wanted}")
        found = reprlib.repr(self.fields[key])
        return Malformed(f'"{key}" of {self.place} is {found}', f"make it {wanted}")

    def get(self, key: str, kind: type[Value]) -> Value:
        value = self.fields.get(key)
        # Data frames write whole numbers as 4.0.
        if kind is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        # Not `isinstance`, to which true is a number.
        if type(value) is not kind:
            raise self.wrong(key, _JSON_NAMES[kind])
        if isinstance(value, str) and _SURROGATE.search(value):
            raise Malformed(f'"{key}" of {self.place} holds half a surrogate pair', "restore the character")
        return value

    def word(self, key: str, pattern: str = NAME, wanted: str = "one word, without spaces") -> str:
        if not re.fullmatch(pattern, word := self.get(key, str)):
            raise self.wrong(key, wanted)
        return word

    def id(self, letters: str) -> str:
        return self.word("id", f"(?=[{letters}]){ID}", f'like "{letters[0]}1", or leave it out')

    def objects(self, key: str) -> list["_Object"]:
        prefix = "" if self.place == "the record" else f"{self.place}."
        return [_Object.of(item, f"{prefix}{key}[{i}]") for i, item in enumerate(self.get(key, list))]


def _document_id(record: _Object) -> str:
    # PubMed ids often come as numbers.
    id = str(record.fields["id"]) if type(record.fields.get("id")) is int else record.get("id", str)
    if not is_safe_id(id):
        raise record.wrong("id", "fit for a file name: short, with no leading dot or slash and no backslash")
    return id


def _free_ids(letter: str, taken: set[str]) -> Iterator[str]:
    return (f"{letter}{number}" for number in count(1) if f"{letter}{number}" not in taken)


def _annotation(kind: type[Annotation], id: str, item: _Object) -> Annotation:
    type = item.word("type")
    if kind is Mention:
        return Mention(id, type, _spans(item), _confidence(item))
    if kind is Event:
        arguments = _arguments(item) if item.has("arguments") else ()
        return Event(id, type, item.word("trigger"), arguments, _confidence(item))
    if kind is Relation:
        if len(arguments := _arguments(item)) < 2:
            raise item.wrong("arguments", "a list of two or more arguments")
        return Relation(id, type, arguments, _confidence(item))
    if kind is Equivalence:
        members = item.get("members", list)
        if len(members) < 2 or not all(isinstance(member, str) for member in members):
            raise item.wrong("members", "a list of two or more ids")
        return Equivalence("*", type, tuple(members))
    target = item.word("target")
    if kind is Attribute:
        value = item.word("value", r"\S+( +\S+)*", "one line of words") if item.has("value") else None
        return Attribute(id, type, target, value)
    text = item.get("text", str) if item.has("text") else ""
    if kind is Normalization:
        return Normalization(id, type, target, item.word("reference"), text)
    return Note(id, type, target, text)


def _spans(item: _Object) -> tuple[Span, ...]:
    pieces = (item.has("spans") and item.objects("spans")) or [item]
    return tuple(Span(piece.get("start", int), piece.get("end", int)) for piece in pieces)


def _arguments(item: _Object) -> tuple[Link, ...]:
    return tuple(Link(link.word("role"), link.word("filler")) for link in item.objects("arguments"))


def _confidence(item: _Object) -> float | None:
    value = item.fields.get("confidence")
    if value is None:
        return None
    if type(value) not in (int, float) or not 0 <= value <= 1:
        raise item.wrong("confidence", "a number from 0 to 1")
    return float(value)
