"""Reads the files of one document: X.txt with X.a1 and X.a2, or with X.ann."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from bioevent.annotation.document import Annotation, Document
from bioevent.annotation.given import mark_given, narrow_given
from bioevent.errors import InputError, Problem
from bioevent.formats.entry import Entry
from bioevent.formats.files import read_text
from bioevent.formats.lines import Malformed, parse_line
from bioevent.formats.listing import Files
from bioevent.formats.offsets import BYTE_ORDER_MARK, indexed_text, shift_problem
from bioevent.formats.validation import MAX_RECORD_BYTES, MAX_TEXT_BYTES, find_problems, too_large
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

_EVENT_TYPE = re.compile(r"^\ufeff?E\S* *\t *(\S+):", re.MULTILINE)


def read_document(
    id: str,
    files: Files,
    given_types: Collection[str] | None,
    answer_types: Collection[str],
    *,
    answers: bool = True,
) -> Document:
    saved = read_text(files[".txt"], MAX_TEXT_BYTES)
    if len(saved) > MAX_DOCUMENT_CHARACTERS:
        raise too_large(files[".txt"])
    entries, malformed = _read_entries(files)
    text = indexed_text(saved, entries)
    _validate(text, entries, malformed, gold=True)
    return Document(id, text, _annotations(entries, files, given_types, answer_types, answers), files[".txt"])


def read_answer(
    files: Files, gold: Document, given_types: Collection[str] | None, answer_types: Collection[str]
) -> Document:
    """A system's annotations of `gold.text`. A wrong quote is no error, as in the official scorers."""
    entries, malformed = _read_entries(files)
    if problem := shift_problem(gold.text, entries):
        raise InputError(problem)
    entries = [entry._replace(quote=None) for entry in entries]
    if list(files) == [".a2"]:
        given = gold.without_answers().annotations
        entries = [Entry(annotation, files[".a2"], None) for annotation in given] + entries
    _validate(gold.text, entries, malformed, gold=False)
    return replace(gold, annotations=_annotations(entries, files, given_types, answer_types, answers=True))


def scan_event_types(documents: Iterable[Files]) -> set[str]:
    """The event types in the .ann files, from a quick pass that keeps nothing else."""
    types = set()
    for files in documents:
        if ".ann" in files:
            # An unreadable file is reported when its turn comes.
            with suppress(InputError):
                types.update(_EVENT_TYPE.findall(read_text(files[".ann"], MAX_RECORD_BYTES)))
    return types


def _read_entries(files: Files) -> tuple[list[Entry], list[tuple[str, Problem]]]:
    """The lines that parse, and for each that does not, its id and its problem."""
    entries: list[Entry] = []
    malformed = []
    for suffix in (".a1", ".a2", ".ann"):
        if (path := files.get(suffix)) is None:
            continue
        lines = read_text(path, MAX_RECORD_BYTES).split("\n")
        filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
        if len(entries) + len(filled) > MAX_DOCUMENT_ANNOTATIONS:
            raise too_large(path)
        for number, saved in filled:
            # Files that were joined have byte-order marks past the first line.
            line = saved.lstrip(f"{BYTE_ORDER_MARK} ").rstrip("\r")
            if not line.strip():
                continue
            try:
                annotation, quote = parse_line(line, given=suffix == ".a1")
            except Malformed as error:
                malformed.append((line.split()[0], Problem(path, number, *error.args)))
            else:
                entries.append(Entry(annotation, path, number, quote))
    return entries, malformed


def _validate(
    text: str, entries: Sequence[Entry], malformed: Sequence[tuple[str, Problem]], *, gold: bool
) -> None:
    problems = [problem for _, problem in malformed]
    problems += find_problems(text, entries, gold=gold, unparsed={id for id, _ in malformed})
    if problems:
        raise InputError(*sorted(problems, key=lambda problem: (problem.path, problem.line or 0)))


def _annotations(
    entries: Sequence[Entry],
    files: Files,
    given_types: Collection[str] | None,
    answer_types: Collection[str],
    answers: bool,
) -> tuple[Annotation, ...]:
    annotations = [entry.annotation for entry in entries]
    if ".ann" in files:
        return mark_given(annotations, given_types, answer_types, answers=answers)
    return narrow_given(annotations, given_types)
