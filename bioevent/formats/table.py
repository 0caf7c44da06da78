"""CSV and TSV: a row for each document, below a header that names a text, or a title and an abstract."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import NamedTuple

from bioevent.errors import InputError, Problem
from bioevent.formats.common.fields import (
    BODY_FIELDS,
    ID_FIELDS,
    TITLE_FIELDS,
    has_text,
    id_and_text,
    plain_name,
)
from bioevent.formats.common.files import BYTE_ORDER_MARK, MAX_TEXT_BYTES, too_large
from bioevent.formats.common.problems import Malformed
from bioevent.formats.common.records import Outcome, Record, build_document
from bioevent.formats.common.sources import Source, checked, iter_pieces
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS

SUFFIXES = (".csv", ".tsv")
_DELIMITERS = "\t,;|"
_FIELDS = {*ID_FIELDS, *TITLE_FIELDS, *BODY_FIELDS}
_MENTIONS_TEXT = re.compile("text|title|abstract")
_COLUMN_NAME = re.compile(r"|[A-Za-z_][\w ]{1,30}")
# As a word processor starts the items of a list.
_LIST_MARK = re.compile(r"^\s*(\(?\w{1,3}[.)\]]|[^\w\s])\t")
_QUOTING = 'put a cell in "quotes" if it holds the separator or a line break, and double any quote inside it'


class _Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def is_table(source: Source) -> bool:
    return _find_header(source) is not None


def has_only_titles(source: Source) -> bool:
    header = _find_header(source)
    return header is not None and set(BODY_FIELDS).isdisjoint(header.names)


def is_other_table(source: Source) -> bool:
    """Whether the lines have the same columns, although no header says which of them holds the text."""
    if len(source.first_lines) < 2:
        return False
    lines = source.first_lines[: -1 if source.is_cut else None]
    tabs = {_LIST_MARK.sub("", line).strip().count("\t") for line in lines}
    if len(tabs) == 1 and tabs != {0}:
        return True
    # Prose has commas too, so the first row must look like a header, or each must start with a PMID.
    for delimiter in filter(source.first_lines[0].__contains__, _DELIMITERS):
        rows = _first_rows(source, source.start, delimiter)
        if len(rows) > 1 and len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows):
            has_ids = all(re.fullmatch(r"(PMC)?\d{5,}", row[0]) for row in rows)
            if has_ids or all(map(_COLUMN_NAME.fullmatch, rows[0])):
                return True
    return False


def read_table(source: Source) -> Iterator[Record]:
    header = _find_header(source)
    assert header
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES))
    lines: list[str] = []  # Those of the row that is being read.
    first = header.line + 1

    def limited_lines() -> Iterator[str]:
        size = 0
        for line in islice(iter_pieces(source, MAX_TEXT_BYTES + 1), header.line, None):
            size = len(line) + (size if lines else 0)
            if size > MAX_TEXT_BYTES or len(lines) > MAX_DOCUMENT_ANNOTATIONS:
                raise too_large(source.path, first, ends_file=True)
            lines.append(line)
            yield line.removeprefix(BYTE_ORDER_MARK)

    reader = csv.reader(limited_lines(), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while True:
        first += len(lines)
        lines.clear()
        try:
            rows = [next(reader)]
        except StopIteration:
            return
        except csv.Error:
            rows = []
        # Many programs write TSV without any quoting, so a quote that opens a cell may be part of its text.
        if header.delimiter == "\t" and (not rows or _are_rows(lines, header)):
            rows = [line.removesuffix("\n").split("\t") for line in lines]
        elif not rows:
            cause = f"a quote is not closed, or is inside a cell, so {len(lines)} line(s) are not read"
            yield first, InputError(Problem(source.path, first, cause, _QUOTING))
        for number, row in enumerate(rows, first):
            if any(map(str.strip, row)) and not _repeats_header(row, header):
                yield number, _document(row, header, source, number)


def _document(row: list[str], header: _Header, source: Source, line: int) -> Outcome:
    path, width = source.path, len(header.names)
    if isinstance(error := checked("".join(row), path, line), InputError):
        return error
    # Some programs leave out the empty cells at the end of a row, or add more.
    if any(map(str.strip, row[width:])) or not _FIELDS.isdisjoint(header.names[len(row) :]):
        cause = f"the row has {len(row)} cell(s), and the header on line {header.line} has {width}"
        return InputError(Problem(path, line, cause, _QUOTING))
    try:
        id, text = id_and_text(dict(zip(header.names, row, strict=False)), source, line)
    except Malformed as fault:
        return InputError(Problem(path, line, *fault.args))
    return build_document(id, text, (), path, line)


def _are_rows(lines: list[str], header: _Header) -> bool:
    """Whether each line has all the columns, although the quotes would make one row of them."""
    return len(lines) > 1 and all(line.count("\t") == len(header.names) - 1 > 0 for line in lines)


def _repeats_header(row: list[str], header: _Header) -> bool:
    """Files that were joined end to end have their header several times."""
    return all(
        len(cell) < 100 and plain_name(cell) == name for cell, name in zip(row, header.names, strict=False)
    )


def _find_header(source: Source) -> _Header | None:
    """A spreadsheet may have a title and notes above its header, so the row with most known names wins."""
    lines = source.start.split("\n", 30)
    headers = []
    for index, line in enumerate(lines[:30]):
        for delimiter in _DELIMITERS if _MENTIONS_TEXT.search(line.lower()) else "":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            names = [plain_name(cell) if len(cell) < 100 else "" for cell in cells]
            header = _Header(index + 1, delimiter, names)
            if has_text(names) and (source.suffix in SUFFIXES or _is_no_prose(source, header, lines)):
                headers.append(header)
    usual = "\t" if source.suffix == ".tsv" else ","  # A table of one column shows no separator.
    best = max(headers, key=lambda h: (len(_FIELDS & {*h.names}), h.delimiter == usual), default=None)
    for name in _FIELDS.intersection(best.names) if best else ():
        if best and best.names.count(name) > 1:
            cause = f"two columns are named {name!r}"
            raise InputError(Problem(source.path, best.line, cause, "rename the one that is not to be read"))
    return best


def _is_no_prose(source: Source, header: _Header, lines: list[str]) -> bool:
    """Prose may say "Title, abstract, and keywords", or have the line "Abstract", or a table further down."""
    above, below = lines[: header.line - 1], "\n".join(lines[header.line :])
    if len(header.names) < 2 or sum(len(line.strip(f" {header.delimiter}")) for line in above) > 300:
        return False
    rows = _first_rows(source, below, header.delimiter)
    fitting = sum(len(row) == len(header.names) for row in rows)
    has_id = any(name in ID_FIELDS for name in header.names)
    if f"{header.delimiter} " in lines[header.line - 1]:
        return has_id and fitting == len(rows) > 0
    return has_id or (fitting > len(rows) / 2 and any(name in BODY_FIELDS for name in header.names))


def _first_rows(source: Source, text: str, delimiter: str) -> list[list[str]]:
    """Whole rows that are not blank."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(any, csv.reader(StringIO(text), delimiter=delimiter)), 20))
    return rows[:-1] if source.is_cut else rows
