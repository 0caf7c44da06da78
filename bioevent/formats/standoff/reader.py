"""Reads the files of one document: X.txt with X.a1 and X.a2 or X.rel, or with X.ann."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from bioevent.annotation.document import (
    Annotation,
    Attribute,
    Document,
    Normalization,
    Note,
    Relation,
    free_ids,
)
from bioevent.annotation.given import mark_given, narrow_given
from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import MAX_RECORD_BYTES, MAX_TEXT_BYTES, read_text, too_large
from bioevent.formats.common.offsets import shift_problem, text_as_annotated
from bioevent.formats.common.problems import Entry, Malformed
from bioevent.formats.common.validation import find_problems
from bioevent.formats.standoff.lines import parse_line
from bioevent.formats.standoff.listing import ANNOTATION_SUFFIXES, Files
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

_EVENT_TYPE = re.compile(r"^E\S* *\t *(\S+):", re.MULTILINE)


@dataclass(frozen=True)
class Reader:
    """The fields decide which annotations are given, as in `mark_given`."""

    given_types: Collection[str] | None
    answer_types: Collection[str]
    answers: bool = True

    def document(self, id: str, files: Files) -> Document:
        saved = read_text(files[".txt"], MAX_TEXT_BYTES, keep_mark=True)
        if len(saved) > MAX_DOCUMENT_CHARACTERS:
            raise too_large(files[".txt"])
        entries, malformed = read_entries(files)
        text = text_as_annotated(saved, entries)
        return Document(id, text, self._validated(files, text, entries, malformed, gold=True), files[".txt"])

    def answer(self, gold: Document, files: Files) -> Document:
        """A system's annotations of `gold.text`. A wrong quote is no error, as in the official scorers."""
        entries, malformed = read_entries(files)
        if problem := shift_problem(gold.text, entries):
            raise InputError(problem)
        entries = [entry._replace(quote=None) for entry in entries]
        if ".a1" not in files and ".ann" not in files:
            entries = [Entry(a, min(files.values()), None) for a in gold.annotations if a.given] + entries
        return replace(gold, annotations=self._validated(files, gold.text, entries, malformed, gold=False))

    def _validated(
        self, files: Files, text: str, entries: list[Entry], malformed: dict[Problem, str], gold: bool
    ) -> tuple[Annotation, ...]:
        if problems := [*malformed, *find_problems(text, entries, gold=gold, unparsed={*malformed.values()})]:
            raise InputError(*sorted(problems, key=lambda problem: (problem.path, problem.line or 0)))
        annotations = _with_relation_ids([entry.annotation for entry in entries])
        if ".ann" in files:
            return mark_given(annotations, self.given_types, self.answer_types, answers=self.answers)
        return narrow_given(annotations, self.given_types)


def scan_event_types(documents: Iterable[Files]) -> set[str]:
    """The event types in the .ann files, found without parsing them."""
    types = set()
    for path in (files[".ann"] for files in documents if ".ann" in files):
        with suppress(InputError):  # An unreadable file is reported when its document is read.
            types.update(_EVENT_TYPE.findall(read_text(path, MAX_RECORD_BYTES)))
    return types


def read_entries(files: Files) -> tuple[list[Entry], dict[Problem, str]]:
    """The lines that parse, and the problem of each other line, mapped to that line's id."""
    entries: list[Entry] = []
    malformed = {}
    for suffix in filter(files.get, ANNOTATION_SUFFIXES):
        path = files[suffix]
        lines = read_text(path, MAX_RECORD_BYTES).split("\n")
        filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
        if len(entries) + len(filled) > MAX_DOCUMENT_ANNOTATIONS:
            raise too_large(path)
        for number, line in filled:
            try:
                annotation, quote = parse_line(line.lstrip(" ").rstrip("\r"), given=suffix == ".a1")
                entries.append(Entry(annotation, path, number, quote))
            except Malformed as error:
                malformed[Problem(path, number, *error.args)] = line.split()[0]
    return entries, malformed


def _with_relation_ids(annotations: list[Annotation]) -> list[Annotation]:
    """An event without a trigger is read as a relation. It gets an `R` id, which every format needs."""
    triggerless = [a.id for a in annotations if isinstance(a, Relation) and a.id[0] == "E"]
    if not triggerless:
        return annotations
    new_ids = dict(zip(triggerless, free_ids("R", {a.id for a in annotations}), strict=False))

    def renamed(annotation: Annotation) -> Annotation:
        if isinstance(annotation, Attribute | Normalization | Note):
            return replace(annotation, target=new_ids.get(annotation.target, annotation.target))
        return replace(annotation, id=new_ids.get(annotation.id, annotation.id))

    return [renamed(annotation) for annotation in annotations]
