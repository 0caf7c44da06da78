"""PubMed XML, as in the baseline files, the update files and E-utilities' answers."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from lxml import etree

from bioevent.annotation.document import Document
from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import MAX_RECORD_BYTES, MAX_RECORD_PARTS
from bioevent.formats.common.records import Outcome, Record, build_document, join_lines
from bioevent.formats.common.sources import START_BYTES, Source
from bioevent.formats.common.xml import FORMULA, element_text, formula_text, iter_elements, one_line

ROOTS = ("PubmedArticleSet", "PubmedArticle", "PubmedBookArticleSet", "PubmedBookArticle")

_PMID = rb"""<PMID(?:\s+Version\s*=\s*["'](\d+)["'])?\s*>\s*(\d+)\s*</PMID>"""
_DATE = rb"<DateRevised>\s*<Year>(\d{4})</Year>\s*<Month>(\d\d?)</Month>\s*<Day>(\d\d?)</Day>"
# A pattern each, since a search for a fixed start is many times quicker than one for alternatives.
_RECORD_STARTS = [
    re.compile(
        rb"<%b\b.{1,500}?%b\s*(?:<DateC.{1,200}?</DateC\w+>\s*){0,2}(?:%b)?" % (tag, _PMID, _DATE), re.DOTALL
    )
    for tag in (b"MedlineCitation", b"BookDocument")
]
_DELETIONS = re.compile(rb"<Delete(?:Citation|Document)>(.*?)(?:</Delete|\Z)", re.DOTALL)


def read_pubmed(source: Source) -> Iterator[Record]:
    """The text is the title and each section of the abstract, a line each."""
    for record in iter_elements(source, "PubmedArticle", "PubmedBookArticle"):
        yield record.sourceline, _document(record, source.path, record.sourceline)


class Updates:
    """Knows which file has the last word on each PMID. It keeps them on disk, as they may be millions."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.left_out: Counter[str] = Counter()
        self._numbers: dict[Path, int] = {}
        order: list[tuple[str, str]] = []
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.create_function("is_later", 2, lambda one, other: order[one] >= order[other])
        self._index.execute("CREATE TABLE newest (id TEXT PRIMARY KEY, file, date, deleted) WITHOUT ROWID")
        upsert = """
            INSERT INTO newest VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
            SET file = excluded.file, date = excluded.date, deleted = excluded.deleted
            WHERE CASE WHEN excluded.date != date THEN excluded.date > date
                  ELSE is_later(excluded.file, file) END"""
        for number, source in enumerate(sources):
            self._numbers[source.path] = number
            order.append(_order_of_issue(source.path))
            with suppress(InputError):  # The reader reports a damaged file.
                self._index.executemany(upsert, ((id, number, *rest) for id, *rest in _scan(source)))

    def is_current(self, outcome: Outcome, path: Path) -> bool:
        """False for a record that another replaces or deletes."""
        if not isinstance(outcome, Document):
            return True
        row = self._index.execute("SELECT file, deleted FROM newest WHERE id = ?", [outcome.id]).fetchone()
        if row is None or row == (self._numbers.get(path), False):
            return True
        self.left_out["deleted" if row[1] else "replaced"] += 1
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
        for pattern in _RECORD_STARTS:
            for version, pmid, year, month, day in pattern.findall(data):
                date = int(year + month.zfill(2) + day.zfill(2)) if year else None
                yield _id(pmid.decode(), version.decode()), date, False
        for deletions in _DELETIONS.findall(data):
            for match in re.finditer(_PMID, deletions):
                yield _id(match[2].decode(), (match[1] or b"").decode()), None, True
        if not block or (len(rest) > MAX_RECORD_PARTS and rest.count(b"<") > MAX_RECORD_PARTS):
            return


def _id(pmid: str, version: str) -> str:
    return pmid if version in ("", "1") else f"{pmid}.{version}"


def _document(record: etree._Element, path: Path, line: int | None) -> Outcome:
    # Deeper down are the PMIDs of comments and references.
    pmid = record.find("*/PMID")
    if pmid is None or not (number := _text(pmid)):
        return InputError(Problem(path, line, "the record has no PMID", "fetch it again"))
    citation = pmid.getparent()
    article = next(citation.iterchildren("Article"), citation)  # A book or a chapter has no Article.
    titles = (_text(article.find(name)) for name in ("ArticleTitle", "VernacularTitle", "Book/BookTitle"))
    english = (
        other for other in citation.iterchildren("OtherAbstract") if other.get("Language", "eng") == "eng"
    )
    abstracts = (
        join_lines(*map(_section, abstract.iterchildren("AbstractText")))
        for abstract in (*article.iterchildren("Abstract"), *english)
    )
    text = join_lines(next(filter(None, titles), ""), next(filter(None, abstracts), ""))
    return build_document(_id(number, pmid.get("Version", "")), text, (), path, line)


def _section(element: etree._Element) -> str:
    label, text = element.get("Label", "").strip(), _text(element)
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text


def _text(element: etree._Element | None) -> str:
    for formula in list(element.iter(FORMULA)) if element is not None and len(element) else []:
        symbols = formula_text(formula)
        formula.clear(keep_tail=True)
        formula.text = symbols
    return one_line(element_text(element))
