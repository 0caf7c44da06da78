"""What a reader makes of each record: a document, or what is wrong with it, so that a run can go on."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bioevent.annotation.document import Document, Mention, Normalization, Span
from bioevent.errors import InputError, Problem
from bioevent.formats.entry import Entry
from bioevent.formats.lines import NAME, excerpt
from bioevent.formats.validation import find_problems, is_safe_id, too_large
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

Outcome = Document | InputError
# With the line on which the record starts, if the format can tell.
Placed = tuple[int | None, Outcome]

_NO_IDENTIFIER = ("", "-", "-1", "None")


class MisplacedEntities(InputError):
    """The record's text is sound, and `document` has that alone, for those who need no more."""

    document: Document


class Mark(NamedTuple):
    """An entity as PubTator and BioC have it."""

    type: str
    spans: tuple[Span, ...]
    quote: str | None
    identifiers: Sequence[str]
    line: int | None


def marked_document(id: str, text: str, marks: Sequence[Mark], path: Path, line: int | None) -> Outcome:
    """The document with its entities and their identifiers. It is raw if it has none."""
    if not is_safe_id(id):
        remedy = "give it a short one, with no leading dot or slash and no backslash"
        return InputError(Problem(path, line, f"the document id {excerpt(id)} cannot name a file", remedy))
    mentions: list[Entry] = []
    links: list[Entry] = []
    for number, mark in enumerate(marks, 1):
        mention = Mention(f"T{number}", "_".join(mark.type.split()) or "Untyped", mark.spans, given=True)
        mentions.append(Entry(mention, path, mark.line, mark.quote))
        for reference in _references(mark.identifiers):
            link = Normalization(f"N{len(links) + 1}", "Reference", mention.id, reference, "", given=True)
            links.append(Entry(link, path, mark.line))
    entries = mentions + links
    if len(text) > MAX_DOCUMENT_CHARACTERS or len(entries) > MAX_DOCUMENT_ANNOTATIONS:
        return too_large(path, line)
    if problems := find_problems(text, entries, gold=True):
        first = problems[0]
        error = MisplacedEntities(Problem(path, first.line, f"in document {id}, {first.cause}", first.remedy))
        error.document = Document(id, text, raw=True)
        return error
    return Document(id, text, tuple(entry.annotation for entry in entries), raw=not marks)


def as_raw(outcome: Outcome) -> Outcome:
    if isinstance(outcome, Document):
        return replace(outcome, annotations=(), raw=True)
    return outcome.document if isinstance(outcome, MisplacedEntities) else outcome


def without_repeats(records: Iterable[tuple[Path, int | None, Outcome]]) -> Iterator[Placed]:
    """A record whose id came before is an error. The ids go to a temporary file, as they may be millions."""
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, file INTEGER, line INTEGER) WITHOUT ROWID")
        files: dict[Path, int] = {}
        for path, line, outcome in records:
            if isinstance(outcome, Document):
                row = (outcome.id, files.setdefault(path, len(files)), line)
                if not seen.execute("INSERT OR IGNORE INTO ids VALUES (?, ?, ?)", row).rowcount:
                    file, first = seen.execute("SELECT file, line FROM ids WHERE id = ?", row[:1]).fetchone()
                    place = f" on line {first}" if first else ""
                    place += "" if file == files[path] else f" in {list(files)[file].name}"
                    cause = f"the id {excerpt(outcome.id)} is already used{place}"
                    outcome = InputError(Problem(path, line, cause, "give each record an id of its own"))
            yield line, outcome


def _references(identifiers: Iterable[str]) -> Iterator[str]:
    """As they were written, since each database has its own way to join several. A reference is one word."""
    for identifier in identifiers:
        if (word := "".join(identifier.split())) not in _NO_IDENTIFIER:
            yield from [word] if re.fullmatch(NAME, word) else re.findall(r"[^;,]{1,200}", word)
