"""Turns each record of a file into a document or an error, so that one bad record does not end a run."""

import os
import re
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from bioevent.annotation.document import Document, Mention, Normalization, Span
from bioevent.annotation.given import narrow_given
from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import too_large
from bioevent.formats.common.problems import Entry, excerpt
from bioevent.formats.common.validation import find_problems, is_safe_id
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

Outcome = Document | InputError
# What a reader yields: the line on which a record starts, if the format can tell, and its outcome.
Record = tuple[int | None, Outcome]
OnError = Callable[[InputError], None]
Read = TypeVar("Read", Document, str)

_NO_IDENTIFIER = ("", "-", "-1", "None")


class MisplacedEntities(InputError):
    """The entities do not fit the text. `document` has the text alone, for callers that need no entities."""

    document: Document


class Entity(NamedTuple):
    """An entity as PubTator and BioC have it."""

    type: str
    spans: tuple[Span, ...]
    quote: str | None
    identifiers: Sequence[str]
    line: int | None


def build_document(id: str, text: str, entities: Sequence[Entity], path: Path, line: int | None) -> Outcome:
    """A validated document with its entities and their identifiers. It is raw if it has no entities."""
    if not is_safe_id(id):
        remedy = "give it a short one, with no backslash, and no dot or slash at its start or after a slash"
        return InputError(Problem(path, line, f"the document id {excerpt(id)} cannot name a file", remedy))
    mentions: list[Entry] = []
    normalizations: list[Entry] = []
    for number, entity in enumerate(entities, 1):
        mention = Mention(f"T{number}", "_".join(entity.type.split()) or "Untyped", entity.spans, given=True)
        mentions.append(Entry(mention, path, entity.line, entity.quote))
        for reference in _references(entity.identifiers):
            name = f"N{len(normalizations) + 1}"
            normalization = Normalization(name, "Reference", mention.id, reference, "", given=True)
            normalizations.append(Entry(normalization, path, entity.line))
    entries = mentions + normalizations
    if len(text) > MAX_DOCUMENT_CHARACTERS or len(entries) > MAX_DOCUMENT_ANNOTATIONS:
        return too_large(path, line)
    if entries and (problems := find_problems(text, entries, gold=True)):
        first = problems[0]
        error = MisplacedEntities(Problem(path, first.line, f"in document {id}, {first.cause}", first.remedy))
        error.document = Document(id, text, raw=True)
        return error
    return Document(id, text, tuple(entry.annotation for entry in entries), raw=not entities)


def join_lines(*lines: str) -> str:
    """A title and an abstract make the same text, whichever format they came in."""
    return "\n".join(filter(None, lines))


def as_raw(outcome: Outcome) -> Outcome:
    """Drops the annotations, and with them any error that concerns only entities."""
    if isinstance(outcome, Document):
        return replace(outcome, annotations=(), raw=True)
    return outcome.document if isinstance(outcome, MisplacedEntities) else outcome


def without_answers(outcome: Outcome) -> Outcome:
    """Drops the gold answers. A record without any is not copied."""
    if isinstance(outcome, InputError) or all(annotation.given for annotation in outcome.annotations):
        return outcome
    return outcome.without_answers()


def with_given_types(outcome: Outcome, given_types: Collection[str] | None) -> Outcome:
    """Mentions of other types become answers."""
    if isinstance(outcome, InputError) or not outcome.annotations:
        return outcome
    return replace(outcome, annotations=narrow_given(outcome.annotations, given_types))


def without_errors(outcomes: Iterable[Read | InputError], on_error: OnError | None = None) -> Iterator[Read]:
    """An error is raised, or else passed to `on_error` and skipped."""
    for outcome in outcomes:
        if not isinstance(outcome, InputError):
            yield outcome
        elif on_error:
            on_error(outcome)
        else:
            raise outcome


def partition(outcomes: Iterable[Outcome]) -> tuple[list[Document], list[Problem]]:
    """The valid documents, and all the problems, including one that ends the reading."""
    documents: list[Document] = []
    errors: list[InputError] = []
    try:
        documents.extend(without_errors(outcomes, errors.append))
    except InputError as error:
        errors.append(error)
    return documents, [problem for error in errors for problem in error.problems]


def reject_repeated_ids(records: Iterable[tuple[Path, int | None, Outcome]]) -> Iterator[Record]:
    """A record whose id came before is an error. The ids go to a temporary file, as they may be millions."""
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, file INTEGER, line INTEGER) WITHOUT ROWID")
        seen.execute("CREATE TABLE files (name BLOB)")  # An archive may hold millions too.
        current_path, current = None, None
        for path, line, outcome in records:
            if path is not current_path:
                current_path = path
                current = seen.execute("INSERT INTO files VALUES (?)", [os.fsencode(path.name)]).lastrowid
            if isinstance(outcome, Document):
                row = (outcome.id, current, line)
                if not seen.execute("INSERT OR IGNORE INTO ids VALUES (?, ?, ?)", row).rowcount:
                    query = "SELECT file, name, line FROM ids JOIN files ON files.rowid = file WHERE id = ?"
                    file, name, first = seen.execute(query, row[:1]).fetchone()
                    place = f" on line {first}" if first else ""
                    place += "" if file == current else f" in {os.fsdecode(name)}"
                    cause = f"the id {excerpt(outcome.id)} is already used{place}"
                    outcome = InputError(Problem(path, line, cause, "give each record an id of its own"))
            yield line, outcome


def _references(identifiers: Iterable[str]) -> Iterator[str]:
    """Identifiers without spaces. A list of them is split only if it is too long for a standoff line."""
    for identifier in identifiers:
        if (word := "".join(identifier.split())) not in _NO_IDENTIFIER:
            yield from [word] if len(word) <= 200 else re.findall(r"[^;,]{1,200}", word)
