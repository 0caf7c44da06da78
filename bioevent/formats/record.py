"""A document as a JSON object, and back. Later releases must go on reading every version of the record."""

import re
import reprlib
from functools import reduce
from operator import getitem
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert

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
    free_ids,
)
from bioevent.formats.common.problems import Malformed
from bioevent.formats.common.validation import is_safe_id

FORMAT_VERSION = 1

# JSON can spell half of a surrogate pair, but UTF-8 cannot hold one.
_SURROGATES = "\ud800-\udfff"
_Text = Annotated[str, Meta(pattern=rf"\A[^{_SURROGATES}]*\Z")]
_Word = Annotated[str, Meta(pattern=rf"\A[^\s{_SURROGATES}]{{1,200}}\Z")]
_Offset = Annotated[float, Meta(multiple_of=1)]  # Data frames write whole numbers as 4.0.
_Confidence = Annotated[float, Meta(ge=0, le=1)]


class _Span(Struct):
    start: _Offset
    end: _Offset


class _Argument(Struct):
    role: _Word
    filler: _Word


class _Item(Struct, kw_only=True):
    type: _Word
    id: _Word | None = None
    given: bool | None = None


class _Mention(_Item):
    spans: list[_Span] | None = None  # Without them, the item itself is the one `_Span`.
    text: _Text | None = None
    confidence: _Confidence | None = None


class _Event(_Item):
    trigger: _Word
    arguments: list[_Argument] | None = None
    confidence: _Confidence | None = None


class _Relation(_Item):
    arguments: Annotated[list[_Argument], Meta(min_length=2)]
    confidence: _Confidence | None = None


class _Attribute(_Item):
    target: _Word
    value: Annotated[str, Meta(pattern=rf"\A[^\s{_SURROGATES}]+( +[^\s{_SURROGATES}]+)*\Z")] | None = None


class _Equivalence(_Item):
    members: Annotated[list[str], Meta(min_length=2)]


class _Note(_Item):
    target: _Word
    text: _Text | None = None


class _Normalization(_Note, kw_only=True):
    reference: _Word


class _Record(Struct):
    id: int | _Text  # PubMed ids often come as numbers.
    text: _Text


# Each list of a record: what it holds, its items' schema, and the letters that start its ids in standoff.
LISTS: dict[str, tuple[type[Annotation], Any, str]] = {
    "entities": (Mention, list[_Mention], "T"),
    "mentions": (Mention, list[_Mention], "T"),
    "events": (Event, list[_Event], "E"),
    "relations": (Relation, list[_Relation], "R"),
    "attributes": (Attribute, list[_Attribute], "AM"),
    "equivalences": (Equivalence, list[_Equivalence], "*"),
    "normalizations": (Normalization, list[_Normalization], "N"),
    "notes": (Note, list[_Note], "#"),
}
_LIST_OF = {kind: key for key, (kind, *_) in LISTS.items() if key != "entities"}
# What a message asks for, by field. Any other field is one word.
_WANTED = dict.fromkeys([*LISTS, "spans"], "a list of objects") | {
    "arguments": "a list of objects, two or more for a relation",
    "members": "a list of two or more ids",
    "start": "a whole number",
    "end": "a whole number",
    "id": "a string",
    "text": "a string",
    "value": "one line of words",
    "given": "true or false",
    "confidence": "a number from 0 to 1",
}


def to_record(document: Document) -> dict[str, Any]:
    record: dict[str, Any] = {"format_version": FORMAT_VERSION, "id": document.id, "text": document.text}
    if document.raw and not document.annotations:
        return record
    record |= {key: [] for key in LISTS}
    for annotation in document.annotations:
        item = _to_item(annotation)
        if isinstance(annotation, Mention | Event | Relation) and annotation.confidence is not None:
            item["confidence"] = float(annotation.confidence)
        if isinstance(annotation, Mention) and annotation.given:
            record["entities"].append(item)
        else:
            record[_LIST_OF[type(annotation)]].append(item | {"given": True} if annotation.given else item)
    return record


def from_record(record: Any) -> tuple[Document, list[str | None]]:
    """The document, not yet validated, and the text that each annotation quotes. Raises `Malformed`."""
    if isinstance(record, dict) and (version := record.get("format_version")) not in (None, FORMAT_VERSION):
        cause = f"the record has format version {version!r:.30}, and this release reads {FORMAT_VERSION}"
        raise Malformed(cause, "upgrade bioevent")
    head = _convert(record, [], _Record)
    if not is_safe_id(id := str(head.id)):
        raise _wrong(
            record, ["id"], "fit for a file name: short, with no leading dot or slash and no backslash"
        )
    lists = {key: _convert(record, [key], LISTS[key][1]) for key in LISTS if record.get(key) is not None}
    if "entities" not in lists and any(lists.values()):
        raise _wrong(record, ["entities"])  # A misspelt key must not pass for a text without entities.

    taken = {item.id for items in lists.values() for item in items}
    new_ids = {letters: free_ids(letters[0], taken) for *_, letters in LISTS.values()}
    annotations, quotes = [], []
    for key, items in lists.items():
        letters = LISTS[key][2]
        for index, item in enumerate(items):
            if item.id and (item.id[0] not in letters or ":" in item.id):
                raise _wrong(record, [key, index, "id"])
            if isinstance(item, _Mention) and not item.spans:
                item.spans = [_convert(record, [key, index], _Span)]
            given = key == "entities" or bool(item.given)
            annotations.append(_from_item(item, item.id or next(new_ids[letters]), given))
            quotes.append(item.text if isinstance(item, _Mention) else None)
    return Document(id, head.text, tuple(annotations), raw="entities" not in lists), quotes


def _to_item(annotation: Annotation) -> dict[str, Any]:
    item: dict[str, Any] = {"id": annotation.id, "type": annotation.type}
    match annotation:
        case Mention(spans=spans):
            item |= {"start": annotation.start, "end": annotation.end, "text": annotation.text}
            return item | ({"spans": [span._asdict() for span in spans]} if len(spans) > 1 else {})
        case Event() | Relation():
            item |= {"trigger": annotation.trigger_id} if isinstance(annotation, Event) else {}
            return item | {"arguments": [{"role": role, "filler": id} for role, id in annotation.links]}
        case Attribute(value=value):
            return item | {"target": annotation.target} | ({"value": value} if value else {})
        case Equivalence():
            return {"type": annotation.type, "members": list(annotation.members)}
        case Normalization(target=target):
            return item | {"target": target, "reference": annotation.reference, "text": annotation.text}
        case Note():
            return item | {"target": annotation.target, "text": annotation.text}
    raise TypeError(f"a record has no place for {annotation!r}")


def _from_item(item: Any, id: str, given: bool) -> Annotation:
    links = tuple(Link(argument.role, argument.filler) for argument in getattr(item, "arguments", None) or ())
    match item:
        case _Mention():
            spans = tuple(Span(int(span.start), int(span.end)) for span in item.spans or ())
            return Mention(id, item.type, spans, item.confidence, given=given)
        case _Event():
            return Event(id, item.type, item.trigger, links, item.confidence, given=given)
        case _Relation():
            return Relation(id, item.type, links, item.confidence, given=given)
        case _Attribute():
            return Attribute(id, item.type, item.target, item.value, given=given)
        case _Equivalence():
            return Equivalence("*", item.type, tuple(item.members), given=given)
        case _Normalization():
            return Normalization(id, item.type, item.target, item.reference, item.text or "", given=given)
    return Note(id, item.type, item.target, item.text or "", given=given)


def _convert(record: Any, path: list[Any], schema: Any) -> Any:
    """The part of the record at `path`, checked against `schema`."""
    try:
        return convert(reduce(getitem, path, record), schema)
    except UnicodeEncodeError as error:
        place = f'"{path[0]}"' if path else "the record"
        raise Malformed(f"{place} holds half a surrogate pair", "restore the character") from error
    except ValidationError as error:
        # msgspec names the place only in its message: "... required field `end` - at `$[0].spans[1]`".
        cause, _, place = str(error).partition(" - at `$")
        steps = re.findall(r"\w+", place) + re.findall(r"required field `(\w+)`", cause)
        raise _wrong(record, path + [int(step) if step.isdigit() else step for step in steps]) from error


def _wrong(record: Any, path: list[Any], wanted: str | None = None) -> Malformed:
    """Names the field at `path`, such as ["entities", 0, "end"], its value, and what it should be."""
    if path[-2:-1] == ["members"]:
        path = path[:-1]
    key = path.pop() if path and isinstance(path[-1], str) else None
    place = "".join(f".{step}" if isinstance(step, str) else f"[{step}]" for step in path)[1:] or "the record"
    if key == "id" and path:
        wanted = f'like "{LISTS[path[0]][2][0]}1", or leave it out'
    if key is None:
        return Malformed(f"{place} is not a JSON object", 'write it as {"key": value, ...}')
    fields, wanted = reduce(getitem, path, record), wanted or _WANTED.get(key, "a string without spaces")
    if key not in fields:
        return Malformed(f'{place} has no "{key}"', f"add it, as {wanted}")
    if isinstance(fields[key], str) and re.search(f"[{_SURROGATES}]", fields[key]):
        return Malformed(f'"{key}" of {place} holds half a surrogate pair', "restore the character")
    return Malformed(f'"{key}" of {place} is {reprlib.repr(fields[key])}', f"make it {wanted}")
