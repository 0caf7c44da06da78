"""Applies PubMed's update files: of each PMID only the newest record counts, unless it was deleted.

A quick first pass over all the files notes where that record is. The records then stream in their own order.
"""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from bioevent.errors import InputError
from bioevent.formats.common.files import MAX_RECORD_BYTES, MAX_RECORD_PARTS
from bioevent.formats.common.sources import START_BYTES, Source
from bioevent.formats.pubmed import record_id

_PMID = rb"""<PMID(?:\s+Version\s*=\s*["'](\d+)["'])?\s*>\s*(\d+)\s*</PMID>"""
_DATE = rb"<DateRevised>\s*<Year>(\d{4})</Year>\s*<Month>(\d\d?)</Month>\s*<Day>(\d\d?)</Day>"
_RECORD_START = re.compile(
    rb"<(?:MedlineCitation|BookDocument)\b.{1,500}?%b\s*(?:<DateC.{1,200}?</DateC\w+>\s*){0,2}(?:%b)?"
    % (_PMID, _DATE),
    re.DOTALL,
)
_DELETIONS = re.compile(rb"<Delete(?:Citation|Document)>(.*?)(?:</Delete|\Z)", re.DOTALL)

# `copies` counts the records of the id in that file. Of these the last is the newest.
_TABLE = "CREATE TABLE newest (id TEXT PRIMARY KEY, file, date, deleted, copies DEFAULT 1) WITHOUT ROWID"
_NOTE_IF_NEWER = """
    INSERT INTO newest (id, file, date, deleted) VALUES (?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET
        file = excluded.file, date = excluded.date, deleted = excluded.deleted,
        copies = CASE WHEN excluded.file = file AND NOT deleted THEN copies + 1 ELSE 1 END
    WHERE CASE WHEN excluded.file != file AND excluded.date != date THEN excluded.date > date
               ELSE is_not_earlier(excluded.file, file) END"""


class Updates:
    """Knows which file has the last word on each PMID. It keeps them on disk, as they may be millions."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.left_out: Counter[str] = Counter()
        self._numbers: dict[Path, int] = {}
        order: list[tuple[str, str]] = []
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.create_function("is_not_earlier", 2, lambda one, other: order[one] >= order[other])
        self._index.execute(_TABLE)
        for number, source in enumerate(sources):
            self._numbers[source.path] = number
            order.append(_order_of_issue(source.path))
            with suppress(InputError):  # The reader reports a damaged file.
                self._index.executemany(_NOTE_IF_NEWER, ((id, number, *rest) for id, *rest in _scan(source)))

    def is_current(self, id: str, path: Path) -> bool:
        """False for a record that another replaces or deletes. Ask once for each record, in file order."""
        row = self._index.execute("SELECT file, deleted, copies FROM newest WHERE id = ?", [id]).fetchone()
        if row is None:
            return True
        file, deleted, copies = row
        if file == self._numbers.get(path) and not deleted:
            if copies == 1:
                return True
            self._index.execute("UPDATE newest SET copies = copies - 1 WHERE id = ?", [id])
        self.left_out["deleted" if deleted else "replaced"] += 1
        return False

    def close(self) -> None:
        self._index.close()


def _order_of_issue(path: Path) -> tuple[str, str]:
    """NLM's files go by their numbers, whatever folder they are in. Others follow, with 9 before 10."""
    number = re.match(r"(?:pubmed|medline)(\d\dn\d{4})", path.name)
    return number[1] if number else "other", re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def _scan(source: Source) -> Iterator[tuple[str, int | None, bool]]:
    """Each id, its date of revision, and whether it is deleted. Parsing for them would double the time."""
    rest = b""
    while len(rest) <= MAX_RECORD_BYTES:
        block = source.stream.read(max(2 * START_BYTES, len(rest) // 4))
        data = rest + block
        end = max(data.rfind(b"</Pubmed"), 0) if block else len(data)
        data, rest = data[:end], data[end:]
        for version, pmid, year, month, day in _RECORD_START.findall(data):
            date = int(year + month.zfill(2) + day.zfill(2)) if year else None
            yield record_id(pmid.decode(), version.decode()), date, False
        for deletions in _DELETIONS.findall(data) if b"<Delete" in data else ():
            for match in re.finditer(_PMID, deletions):
                yield record_id(match[2].decode(), (match[1] or b"").decode()), None, True
        if not block or (len(rest) > MAX_RECORD_PARTS and rest.count(b"<") > MAX_RECORD_PARTS):
            return
