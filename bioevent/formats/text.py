"""Plain text, in which nobody has marked entities."""

from collections.abc import Iterator
from dataclasses import replace

from bioevent.errors import InputError
from bioevent.formats.common.files import MAX_TEXT_BYTES, decode, too_large
from bioevent.formats.common.records import Record, build_document
from bioevent.formats.common.sources import Source, checked, iter_lines, iter_pieces
from bioevent.limits import MAX_DOCUMENT_CHARACTERS


def is_one_document(source: Source) -> bool:
    """A `.txt` in a folder or an archive is one document. Any other text file has one on each line."""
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
    for number, line in iter_lines(source, MAX_DOCUMENT_CHARACTERS):
        id = f"{source.name}-{number}"
        yield number, build_document(id, line, (), path, number) if isinstance(line, str) else line


def read_unlimited_lines(source: Source) -> Iterator[str]:
    """The lines, with a very long one in several pieces."""
    number = 1
    for piece in iter_pieces(source, MAX_DOCUMENT_CHARACTERS):
        if isinstance(text := checked(piece, source.path, number), InputError):
            raise text
        yield text
        number += piece.endswith("\n")
