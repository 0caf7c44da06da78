"""PubTator: `ID|t|title`, `ID|a|abstract`, and a line of tab-separated fields for each entity."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bioevent.annotation.document import Span
from bioevent.errors import InputError, Problem
from bioevent.formats.lines import excerpt
from bioevent.formats.outcomes import Mark, Outcome, Placed, marked_document
from bioevent.formats.streams import iter_lines
from bioevent.formats.validation import too_large
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

_PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)")
_ENTITY = re.compile(r"(\S+)\t([0-9]{1,12})\t([0-9]{1,12})\t([^\t]*)\t([^\t]+)(?:\t([^\t]*).*)?")
# Such as `ID<TAB>CID<TAB>D008750<TAB>D007022`: it joins two concepts, and has no place in the text.
_RELATION = re.compile(r"\S+\t[^\W\d][^\t]*\t[^\t]+\t[^\t]+.*")
_LAYOUT = "write ID|t|title, ID|a|abstract, then ID, start, end, text, type and identifier between tabs"


@dataclass
class _Record:
    path: Path
    line: int
    id: str = ""
    passages: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    error: InputError | None = None

    def add(self, number: int, line: str | InputError) -> None:
        if self.error:
            return
        if isinstance(line, InputError):
            self.error = line
        elif len(self.marks) > MAX_DOCUMENT_ANNOTATIONS:
            self.error = too_large(self.path, self.line)
        elif (passage := _PASSAGE.fullmatch(line)) and self._expects(passage[1], passage[2]):
            self.id = passage[1]
            self.passages.append(passage[3])
        elif (entity := _ENTITY.fullmatch(line)) and entity[1] == self.id:
            _, start, end, quote, type, identifier = entity.groups("")
            self.marks.append(Mark(type, (Span(int(start), int(end)),), quote, [identifier], number))
        elif not (self.id and _RELATION.fullmatch(line)):
            cause = f"malformed or misplaced line {excerpt(line)}"
            self.error = InputError(Problem(self.path, number, cause, _LAYOUT))

    def outcome(self) -> Outcome:
        if self.error:
            return self.error
        saved = self._document(self.passages)
        # Corpora count the spaces at a title's end, but an editor may have added some: the quotes decide.
        if isinstance(saved, InputError):
            trimmed = self._document([passage.rstrip(" \t") for passage in self.passages])
            return saved if isinstance(trimmed, InputError) else trimmed
        return saved

    def _document(self, passages: list[str]) -> Outcome:
        # Offsets count one character between the title and the abstract.
        text = "\n".join(passages).removesuffix("\n")
        return marked_document(self.id, text, self.marks, self.path, self.line)

    def _expects(self, id: str, kind: str) -> bool:
        return kind == "t" or (id == self.id and len(self.passages) == 1)


def read_pubtator(path: Path) -> Iterator[Placed]:
    record = None
    previous = 0
    for number, line in iter_lines(path, MAX_DOCUMENT_CHARACTERS):
        if isinstance(line, InputError):  # Its record is the next one if a blank line went before.
            starts = number > previous + 1
        elif match := _PASSAGE.match(line) or _ENTITY.match(line):
            starts = match[2] == "t" or (number > previous + 1 and bool(record and record.id != match[1]))
        else:
            starts = False
        if record and starts:
            yield record.line, record.outcome()
        if starts or not record:
            record = _Record(path, number)
        record.add(number, line)
        previous = number
    if record:
        yield record.line, record.outcome()
