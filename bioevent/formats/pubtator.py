"""PubTator: `ID|t|title`, `ID|a|abstract`, and a line of tab-separated fields for each entity."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from bioevent.annotation.document import Span
from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import iter_lines, iter_pieces, suffix, too_large
from bioevent.formats.common.problems import excerpt
from bioevent.formats.common.records import Entity, Outcome, Record, build_document
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

_PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)")
_ENTITY = re.compile(r"(\S+)\t([0-9]{1,12})\t([0-9]{1,12})\t([^\t]*)\t([^\t]+)(?:\t([^\t]*).*)?")
# Such as `ID<TAB>CID<TAB>D008750<TAB>D007022`: it joins two concepts, and has no place in the text.
_RELATION = re.compile(r"\S+\t[^\W\d][^\t]*\t[^\t]+\t[^\t]+.*")
_LAYOUT = "write ID|t|title, ID|a|abstract, then ID, start, end, text, type and identifier between tabs"


def is_pubtator(path: Path) -> bool:
    """By the suffix or the first line, since PubTator corpora are often named .txt."""
    start = next((piece for _, piece in iter_pieces(path, 1000) if str(piece).strip()), "")
    if isinstance(start, InputError):
        raise start
    return suffix(path) == ".pubtator" or bool((passage := _PASSAGE.match(start)) and passage[2] == "t")


def read_pubtator(path: Path) -> Iterator[Record]:
    for first, lines in groupby(_with_record_starts(path), key=lambda line: line[0]):
        yield first, _document(lines, path, first)


def _with_record_starts(path: Path) -> Iterator[tuple[int, int, str | InputError]]:
    """Each line, after the number of its record's first line and its own number."""
    first, previous, id = 0, 0, ""
    for number, line in iter_lines(path, MAX_DOCUMENT_CHARACTERS):
        match = None if isinstance(line, InputError) else _PASSAGE.match(line) or _ENTITY.match(line)
        is_title = match and match[2] == "t"
        # A record that has lost its title starts after a blank line, with another id or an unreadable line.
        is_foreign = match[1] != id if match else isinstance(line, InputError)
        if not first or is_title or (is_foreign and number > previous + 1):
            first, id = number, match[1] if match and is_title else ""
        previous = number
        yield first, number, line


def _document(lines: Iterable[tuple[int, int, str | InputError]], path: Path, first: int) -> Outcome:
    id, passages, entities = "", list[str](), list[Entity]()
    for _, number, line in lines:
        if isinstance(line, InputError):
            return line
        if len(entities) > MAX_DOCUMENT_ANNOTATIONS:
            return too_large(path, first)
        passage = _PASSAGE.fullmatch(line)
        if passage and (passage[2] == "t" or (passage[1] == id and len(passages) == 1)):
            id = passage[1]
            passages.append(passage[3])
        elif (entity := _ENTITY.fullmatch(line)) and entity[1] == id:
            _, start, end, quote, type, identifier = entity.groups("")
            entities.append(Entity(type, (Span(int(start), int(end)),), quote, [identifier], number))
        elif not (id and _RELATION.fullmatch(line)):
            return InputError(Problem(path, number, f"malformed or misplaced line {excerpt(line)}", _LAYOUT))

    def build(passages: list[str]) -> Outcome:
        # Offsets count one character between the title and the abstract.
        return build_document(id, "\n".join(passages).removesuffix("\n"), entities, path, first)

    if not isinstance(as_saved := build(passages), InputError):
        return as_saved
    # Corpora count the spaces at a title's end, but an editor may have added some: the quotes decide.
    trimmed = build([passage.rstrip(" \t") for passage in passages])
    return as_saved if isinstance(trimmed, InputError) else trimmed
