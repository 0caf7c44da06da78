"""Finds documents whose files would take the place of another's in an output folder."""

import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path, PurePosixPath

from bioevent.annotation.document import Document
from bioevent.errors import InputError, Problem
from bioevent.formats.common.records import Outcome
from bioevent.formats.standoff.listing import ANNOTATION_SUFFIXES
from bioevent.formats.standoff.project import CONF_FILES

_SUFFIXES = (".txt", *ANNOTATION_SUFFIXES)


def reject_collisions(outcomes: Iterable[Outcome], output: Path) -> Iterator[Outcome]:
    """The later of two such documents becomes an error: `a.txt/b` after `a`, or `A` after `a`.

    Names are compared as macOS and Windows do, so that the folder can be written or copied anywhere.
    They go to a temporary file, as they may be millions.
    """
    with closing(sqlite3.connect("", check_same_thread=False)) as taken:
        taken.execute("CREATE TABLE stems (stem TEXT PRIMARY KEY, id TEXT, is_folder INTEGER) WITHOUT ROWID")
        for outcome in outcomes:
            if isinstance(outcome, Document) and (other := _claim(outcome.id, taken)):
                cause = f"the files of the document {outcome.id!r} would collide with {other}"
                outcome = InputError(Problem(output, None, cause, "rename it, or write a .jsonl file"))
            yield outcome


def _claim(id: str, taken: sqlite3.Connection) -> str | None:
    """What is in the way, if anything. A folder `a.txt` takes the stem `a`, which other folders may share."""
    path = PurePosixPath(unicodedata.normalize("NFD", id).casefold())
    if reserved := [folder.name for folder in path.parents if folder.name in CONF_FILES]:
        return f"brat's {reserved[0]}"
    folders = [str(folder.with_suffix("")) for folder in path.parents if folder.suffix in _SUFFIXES]
    claims = [(str(path), id, False), *((stem, id, True) for stem in folders)]
    for stem, _, is_folder in claims:
        row = taken.execute("SELECT id, is_folder FROM stems WHERE stem = ?", [stem]).fetchone()
        if row and not (is_folder and row[1]):
            return f"those of {row[0]!r}"
    taken.executemany("INSERT OR IGNORE INTO stems VALUES (?, ?, ?)", claims)
    return None
