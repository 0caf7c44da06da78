"""Plain text, in which nobody has marked entities."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from bioevent.errors import InputError
from bioevent.formats.common.files import MAX_TEXT_BYTES, decode, too_large
from bioevent.formats.common.records import Record, build_document
from bioevent.formats.common.sources import Source, checked, iter_lines, iter_pieces
from bioevent.limits import MAX_DOCUMENT_CHARACTERS

_WRAP_WIDTHS = range(40, 133)
_GOES_ON = re.compile(r"\s*[a-z]+\b(?![-\d])")  # Not "p53" or "c-Jun", which may start a line of their own.


def is_one_document(source: Source) -> bool:
    """A `.txt` in a folder or an archive is one document. Any other text file has one on each line,
    or if it is hard-wrapped, in each paragraph.
    """
    return not source.is_root and source.path.suffix.lower() == ".txt"


def read_plain_text(source: Source) -> Iterator[Record]:
    path = source.path
    if is_one_document(source):
        data = source.stream.read(MAX_TEXT_BYTES + 1) if source.is_cut else source.start_bytes
        if len(data) > MAX_TEXT_BYTES:
            raise too_large(path)
        outcome = build_document(source.name, decode(data, path, keep_mark=True), (), path, None)
        yield None, outcome if isinstance(outcome, InputError) else replace(outcome, source=path)
        return
    lines = iter_lines(source, MAX_DOCUMENT_CHARACTERS)
    for number, line in _paragraphs(lines, source) if _is_wrapped(source) else lines:
        id = f"{source.name}-{number}"
        yield number, build_document(id, line, (), path, number) if isinstance(line, str) else line


def _is_wrapped(source: Source) -> bool:
    """Whether it is prose in short lines, of which many are full and stop in the middle of a sentence."""
    lines = [line.rstrip() for line in source.start.split("\n")]
    breaks = [(line, following) for line, following in pairwise(lines) if line and following]
    width = max(map(len, lines))
    broken = sum(
        len(line) > 0.7 * width and line[-1] not in ".!?" and bool(_GOES_ON.match(following))
        for line, following in breaks
    )
    is_prose = "." in source.start and not source.start.islower()
    return is_prose and width in _WRAP_WIDTHS and broken > len(breaks) / 4


def _paragraphs(
    lines: Iterator[tuple[int, str | InputError]], source: Source
) -> Iterator[tuple[int, str | InputError]]:
    """The runs of lines between blank lines, each with the number of its first."""
    # A line's number less its place among those that are not blank rises at each blank line.
    for _, run in groupby(enumerate(lines), key=lambda placed: placed[1][0] - placed[0]):
        texts, size, error = [], 0, None
        for place, (_, (number, line)) in enumerate(run):
            first = number - place
            if isinstance(line, InputError):
                error = error or line
            elif (size := size + len(line) + 1) > MAX_DOCUMENT_CHARACTERS:
                raise too_large(source.path, first, ends_file=True)
            else:
                texts.append(line)
        yield first, error or "\n".join(texts)


def read_unlimited_lines(source: Source) -> Iterator[str | InputError]:
    """Each line or its error, with a very long line in several pieces."""
    number = 1
    for piece in iter_pieces(source, MAX_DOCUMENT_CHARACTERS):
        yield checked(piece, source.path, number)
        number += piece.endswith("\n")
