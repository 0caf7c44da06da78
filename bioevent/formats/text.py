"""Plain text, in which nobody has marked entities."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bioevent.errors import InputError
from bioevent.formats.files import read_text
from bioevent.formats.outcomes import Placed, marked_document
from bioevent.formats.streams import iter_lines
from bioevent.formats.validation import MAX_TEXT_BYTES
from bioevent.limits import MAX_DOCUMENT_CHARACTERS


def read_paragraphs(path: Path, name: str) -> Iterator[Placed]:
    """A document for each line, with the id `name`-LINE."""
    for number, line in iter_lines(path, MAX_DOCUMENT_CHARACTERS):
        if isinstance(line, InputError):
            yield number, line
        else:
            yield number, marked_document(f"{name}-{number}", line, (), path, number)


def read_whole(path: Path, name: str) -> Iterator[Placed]:
    """One document, exactly as it was saved."""
    outcome = marked_document(name, read_text(path, MAX_TEXT_BYTES), (), path, None)
    yield None, outcome if isinstance(outcome, InputError) else replace(outcome, source=path)
