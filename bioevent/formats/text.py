"""Plain text, in which nobody has marked entities."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bioevent.formats.common.files import MAX_TEXT_BYTES, iter_lines, read_text
from bioevent.formats.common.records import Record, build_document
from bioevent.limits import MAX_DOCUMENT_CHARACTERS


def is_one_document(path: Path, root: Path) -> bool:
    """A `.txt` that is found in a folder is one document. Any other text file has one on each line."""
    return path != root and path.suffix.lower() == ".txt"


def read_plain_text(path: Path, root: Path | None = None) -> Iterator[Record]:
    """`root` is the file or folder that the user named. Ids are paths below it, without suffix."""
    name = path.relative_to(root if root and root != path else path.parent)
    id = (name.with_suffix("") if name.suffix.lower() == ".gz" else name).with_suffix("").as_posix()
    if is_one_document(path, root or path):
        outcome = build_document(id, read_text(path, MAX_TEXT_BYTES, keep_mark=True), (), path, None)
        yield None, outcome if isinstance(outcome, Exception) else replace(outcome, source=path)
        return
    for number, line in iter_lines(path, MAX_DOCUMENT_CHARACTERS):
        yield (
            number,
            build_document(f"{id}-{number}", line, (), path, number) if isinstance(line, str) else line,
        )
