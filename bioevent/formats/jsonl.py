"""JSON Lines: one record a document. docs/formats.md describes the record."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.annotation.given import narrow_given
from bioevent.errors import InputError, Problem
from bioevent.formats.entry import Entry
from bioevent.formats.lines import Malformed, excerpt
from bioevent.formats.outcomes import Placed, without_repeats
from bioevent.formats.record import from_record, to_record
from bioevent.formats.streams import iter_lines
from bioevent.formats.validation import MAX_RECORD_BYTES, find_problems, too_large
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

__all__ = ["check_jsonl", "format_record", "iter_jsonl", "read_jsonl", "read_jsonl_answers", "to_record"]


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


def read_jsonl(path: Path, gold: bool = True) -> Iterator[Placed]:
    """Each record's line, and its document or what is wrong with it. Problems of the file are raised."""
    line = None
    for line, source in iter_lines(path, MAX_RECORD_BYTES):
        try:
            yield line, source if isinstance(source, InputError) else _read_record(source, path, line, gold)
        except InputError as error:
            yield line, error
    if line is None:
        raise InputError(Problem(path, None, "holds no records", "write one JSON object a line"))


def format_record(document: Document) -> str:
    """The document's line, with its newline."""
    return f"{json.dumps(to_record(document))}\n"


def _outcomes(path: Path, given_types: Collection[str] | None, *, gold: bool) -> Iterator[Placed]:
    for line, outcome in without_repeats((path, *placed) for placed in read_jsonl(path, gold)):
        if isinstance(outcome, Document):
            outcome = replace(outcome, annotations=narrow_given(outcome.annotations, given_types))
        yield line, outcome


def _read_record(source: str, path: Path, line: int, gold: bool) -> Document:
    try:
        document, quotes = from_record(_parse_json(source.strip()))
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
