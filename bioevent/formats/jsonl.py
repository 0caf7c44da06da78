"""JSON Lines: one record a document. Later releases must go on reading every version of the record."""

import json
import re
import reprlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path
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
from bioevent.errors import InputError, Problem
from bioevent.formats.common.fields import has_text, id_and_text, plain_name
from bioevent.formats.common.files import MAX_RECORD_BYTES, MAX_RECORD_PARTS, suffix, too_large
from bioevent.formats.common.problems import Entry, Malformed, excerpt
from bioevent.formats.common.records import (
    Outcome,
    Record,
    documents_of,
    partition,
    reject_repeated_ids,
    with_given_types,
)
from bioevent.formats.common.sources import Source, iter_lines, open_source
from bioevent.formats.common.validation import find_problems, is_safe_id
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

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
_LISTS: dict[str, tuple[type[Annotation], Any, str]] = {
    "entities": (Mention, list[_Mention], "T"),
    "mentions": (Mention, list[_Mention], "T"),
    "events": (Event, list[_Event], "E"),
    "relations": (Relation, list[_Relation], "R"),
    "attributes": (Attribute, list[_Attribute], "AM"),
    "equivalences": (Equivalence, list[_Equivalence], "*"),
    "normalizations": (Normalization, list[_Normalization], "N"),
    "notes": (Note, list[_Note], "#"),
}
_LIST_OF = {kind: key for key, (kind, *_) in _LISTS.items() if key != "entities"}
# What a message asks for, by field. Any other field is one word.
_WANTED = dict.fromkeys([*_LISTS, "spans"], "a list of objects") | {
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


def is_jsonl(path: Path) -> bool:
    return suffix(path) == ".jsonl" and not path.is_dir()


def starts_with_record(source: Source) -> bool:
    """Whether the first line has an id and a text. Such a file is JSON Lines, whatever other keys it has."""
    if not source.start.lstrip().startswith("{"):
        return False
    try:
        record = _parse_json(source.first_lines[0])
    except Malformed:
        return False
    return isinstance(record, dict) and "id" in record and "text" in record


def has_object_lines(source: Source) -> bool:
    """Whether one of the first lines is an object with a text, a title or an abstract, or starts as one."""
    lines = [line.strip() for line in source.first_lines[:3] if line.startswith("{")]
    return any(
        (line.endswith("}") or (source.is_cut and source.start.rstrip().endswith(line)))
        and has_text(map(plain_name, re.findall(r'"([\w ]+)"\s*:', line)))
        for line in lines
    )


def iter_jsonl(path: Path | str, *, given_types: Collection[str] | None = None) -> Iterator[Document]:
    """The documents in file order, one in memory at a time."""
    return documents_of(outcome for _, outcome in _unique_records(Path(path), given_types))


def check_jsonl(
    path: Path | str, *, given_types: Collection[str] | None = None
) -> tuple[list[Document], list[Problem]]:
    """The valid documents, and the problems of every record."""
    return partition(outcome for _, outcome in _unique_records(Path(path), given_types))


def read_jsonl_answers(
    path: Path, gold_texts: dict[str, str], given_types: Collection[str] | None
) -> dict[str, Document]:
    """A system's records by id. Each must have gold's text, or their offsets could not be compared."""
    answers = {}
    for line, outcome in _unique_records(path, given_types, gold=False):
        if isinstance(outcome, InputError):
            raise outcome
        if outcome.text.rstrip() != gold_texts.get(outcome.id, outcome.text).rstrip():
            cause = f"the text of {excerpt(outcome.id)} differs from the gold document's"
            raise InputError(Problem(path, line, cause, "predict from the gold texts"))
        answers[outcome.id] = outcome
    return answers


def read_jsonl(source: Source, gold: bool = True) -> Iterator[Record]:
    """Each record's line, and its document or its error. An error of the whole file is raised."""
    number = None
    for number, line in iter_lines(source, MAX_RECORD_BYTES):
        yield number, line if isinstance(line, InputError) else _document(line, source, number, gold)
    if number is None:
        raise InputError(Problem(source.path, None, "holds no records", "write one JSON object a line"))


def format_record(document: Document) -> str:
    """The document's line, with its newline."""
    return f"{json.dumps(to_record(document))}\n"


def to_record(document: Document) -> dict[str, Any]:
    record: dict[str, Any] = {"format_version": FORMAT_VERSION, "id": document.id, "text": document.text}
    if document.raw and not document.annotations:
        return record
    record |= {key: [] for key in _LISTS}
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
    lists = {key: _convert(record, [key], _LISTS[key][1]) for key in _LISTS if record.get(key) is not None}
    if "entities" not in lists and any(lists.values()):
        raise _wrong(record, ["entities"])  # A misspelt key must not pass for a text without entities.

    taken = {item.id for items in lists.values() for item in items}
    new_ids = {letters: free_ids(letters[0], taken) for *_, letters in _LISTS.values()}
    annotations, quotes = [], []
    for key, items in lists.items():
        letters = _LISTS[key][2]
        for index, item in enumerate(items):
            if item.id and (item.id[0] not in letters or ":" in item.id):
                raise _wrong(record, [key, index, "id"])
            if isinstance(item, _Mention) and not item.spans:
                item.spans = [_convert(record, [key, index], _Span)]
            given = key == "entities" or bool(item.given)
            annotations.append(_from_item(item, item.id or next(new_ids[letters]), given))
            quotes.append(item.text if isinstance(item, _Mention) else None)
    return Document(id, head.text, tuple(annotations), raw="entities" not in lists), quotes


def _unique_records(path: Path, given_types: Collection[str] | None, gold: bool = True) -> Iterator[Record]:
    with open_source(path) as source:
        for line, outcome in reject_repeated_ids((path, *record) for record in read_jsonl(source, gold)):
            yield line, with_given_types(outcome, given_types)


def _document(content: str, source: Source, line: int, gold: bool) -> Outcome:
    path = source.path
    # Counted before parsing, which would take gigabytes for millions of small values.
    if len(content) > MAX_RECORD_PARTS and sum(map(content.count, "{[,")) > 2 * MAX_RECORD_PARTS:
        return too_large(path, line)
    try:
        record = _parse_json(content.strip())
        if isinstance(record, dict):
            lists = (record[key] for key in _LISTS if isinstance(record.get(key), list))
            if sum(map(len, lists)) > MAX_DOCUMENT_ANNOTATIONS:
                return too_large(path, line)
            record = _with_id_and_text(record, source, line)
        document, quotes = from_record(record)
    except Malformed as error:
        return InputError(Problem(path, line, *error.args))
    if len(document.text) > MAX_DOCUMENT_CHARACTERS:
        return too_large(path, line)
    quoted = zip(document.annotations, quotes, strict=True)
    entries = [Entry(annotation, path, line, quote if gold else None) for annotation, quote in quoted]
    problems = find_problems(document.text, entries, gold=gold)
    return InputError(*problems) if problems else replace(document, source=path)


def _with_id_and_text(record: dict[str, Any], source: Source, line: int) -> dict[str, Any]:
    """A record from another program may have the fields of a table: `pmid`, `title` and `abstract`."""
    if "format_version" in record or ("id" in record and "text" in record):
        return record
    fields = {plain_name(key): value for key, value in record.items()}
    if not has_text(fields):
        return record
    id, text = id_and_text(fields, source, line)
    return record | {"id": id, "text": text}


def _parse_json(content: str) -> object:
    """Not with msgspec, which refuses the NaN that data frames write in columns that we ignore."""
    remedy = "write one whole JSON object a line"
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise Malformed(f"not JSON ({error.msg}: column {error.colno})", remedy) from error
    except (RecursionError, ValueError) as error:
        raise Malformed("the JSON nests too deep, or holds too long a number", remedy) from error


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
        wanted = f'like "{_LISTS[path[0]][2][0]}1", or leave it out'
    if key is None:
        return Malformed(f"{place} is not a JSON object", 'write it as {"key": value, ...}')
    fields, wanted = reduce(getitem, path, record), wanted or _WANTED.get(key, "a string without spaces")
    if key not in fields:
        return Malformed(f'{place} has no "{key}"', f"add it, as {wanted}")
    if isinstance(fields[key], str) and re.search(f"[{_SURROGATES}]", fields[key]):
        return Malformed(f'"{key}" of {place} holds half a surrogate pair', "restore the character")
    return Malformed(f'"{key}" of {place} is {reprlib.repr(fields[key])}', f"make it {wanted}")
