"""JSON Lines: files with a record on each line, one for each document."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from bioevent.annotation.document import (
    Document,
)
from bioevent.errors import InputError, Problem
from bioevent.formats.common.fields import has_text, id_and_text, plain_name
from bioevent.formats.common.files import MAX_RECORD_BYTES, MAX_RECORD_PARTS, suffix, too_large
from bioevent.formats.common.problems import Entry, Malformed, excerpt
from bioevent.formats.common.records import (
    Outcome,
    Record,
    partition,
    reject_repeated_ids,
    with_given_types,
    without_errors,
)
from bioevent.formats.common.sources import Source, iter_lines, open_source
from bioevent.formats.common.validation import find_problems, is_safe_id
from bioevent.formats.record import LISTS, from_record, to_record
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS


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
    return without_errors(outcome for _, outcome in _unique_records(Path(path), given_types))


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
        text = gold_texts.get(outcome.id, outcome.text)
        if outcome.text.rstrip() != text.rstrip():
            cause = f"the text of {excerpt(outcome.id)} differs from the gold document's"
            raise InputError(Problem(path, line, cause, "predict from the gold texts"))
        answers[outcome.id] = replace(outcome, text=text)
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
            lists = (record[key] for key in LISTS if isinstance(record.get(key), list))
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
    id = record.get("id")
    if "format_version" in record or (isinstance(id, str) and is_safe_id(id) and record.get("text")):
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
