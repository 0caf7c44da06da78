"""JSON Lines: one record a document. docs/formats.md describes the record."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.errors import InputError, Problem
from bioevent.formats.entry import Entry
from bioevent.formats.files import decode, unreadable
from bioevent.formats.given import narrow_given
from bioevent.formats.lines import Malformed, excerpt
from bioevent.formats.offsets import BYTE_ORDER_MARK
from bioevent.formats.record import from_record, to_record
from bioevent.formats.validation import MAX_RECORD_BYTES, find_problems, too_large
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

__all__ = ["check_jsonl", "iter_jsonl", "read_jsonl_answers", "to_record"]


def iter_jsonl(path: Path | str, *, given_types: Collection[str] | None = None) -> Iterator[Document]:
    """The documents in file order, one in memory at a time."""
    for _, outcome in _outcomes(Path(path), given_types, gold=True):
        if isinstance(outcome, InputError):
            raise outcome
        yield outcome


def check_jsonl(
    path: Path | str, *, given_types: Collection[str] | None = None
) -> tuple[list[Document], list[Problem]]:
    """The sound documents, and the problems of every record."""
    documents: list[Document] = []
    problems: list[Problem] = []
    try:
        for _, outcome in _outcomes(Path(path), given_types, gold=True):
            if isinstance(outcome, InputError):
                problems += outcome.problems
            else:
                documents.append(outcome)
    except InputError as error:
        problems += error.problems
    return documents, problems


def read_jsonl_answers(
    path: Path, texts: dict[str, str], given_types: Collection[str] | None
) -> dict[str, Document]:
    """A system's records by id. `texts` are gold's: offsets into another text cannot be compared."""
    answers = {}
    for line, outcome in _outcomes(path, given_types, gold=False):
        if isinstance(outcome, InputError):
            raise outcome
        if outcome.text.rstrip() != texts.get(outcome.id, outcome.text).rstrip():
            cause = f"the text of {excerpt(outcome.id)} differs from the gold document's"
            raise InputError(Problem(path, line, cause, "predict from the gold texts"))
        answers[outcome.id] = outcome
    return answers


def _outcomes(
    path: Path, given_types: Collection[str] | None, *, gold: bool
) -> Iterator[tuple[int, Document | InputError]]:
    """Each record's line, and its document or what is wrong with it. Problems of the file are raised."""
    first_lines: dict[str, int] = {}
    empty = True
    for line, source in _lines(path):
        empty = False
        try:
            document = _read_record(source, path, line, gold)
            if (first := first_lines.setdefault(document.id, line)) != line:
                cause = f"the id {excerpt(document.id)} is already used on line {first}"
                raise InputError(Problem(path, line, cause, "give each record an id of its own"))
        except InputError as error:
            yield line, error
        else:
            yield line, replace(document, annotations=narrow_given(document.annotations, given_types))
    if empty:
        raise InputError(Problem(path, None, "holds no records", "write one JSON object a line"))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with path.open("rb") as file:
            for line, data in enumerate(iter(partial(file.readline, MAX_RECORD_BYTES + 1), b""), 1):
                if len(data) > MAX_RECORD_BYTES:
                    raise too_large(path, line)
                if source := decode(data, path, line).removeprefix(BYTE_ORDER_MARK).strip():
                    yield line, source
    except OSError as error:
        raise unreadable(path, error) from error


def _read_record(source: str, path: Path, line: int, gold: bool) -> Document:
    try:
        document, quotes = from_record(_parse_json(source))
    except Malformed as error:
        raise InputError(Problem(path, line, *error.args)) from None
    if len(document.text) > MAX_DOCUMENT_CHARACTERS or len(document.annotations) > MAX_DOCUMENT_ANNOTATIONS:
        raise too_large(path, line)
    entries = [
        Entry(annotation, path, line, quote if gold else None)
        for annotation, quote in zip(document.annotations, quotes, strict=True)
    ]
    if problems := find_problems(document.text, entries, gold=gold):
        raise InputError(*problems)
    return replace(document, source=path)


def _parse_json(source: str) -> object:
    remedy = "write one whole JSON object a line"
    try:
        return json.loads(source)
    except json.JSONDecodeError as error:
        raise Malformed(f"not JSON ({error.msg}: column {error.colno})", remedy) from error
    except (RecursionError, ValueError) as error:
        raise Malformed("the JSON nests too deep, or holds too long a number", remedy) from error
