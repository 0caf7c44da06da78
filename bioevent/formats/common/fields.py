"""Finds a record's id and text among named fields: a table's columns, or a JSON object's keys."""

import math
import re
import reprlib
from collections.abc import Iterable, Mapping
from functools import lru_cache

from bioevent.formats.common.problems import Malformed
from bioevent.formats.common.records import join_lines
from bioevent.formats.common.sources import Source

# Each in order of preference, as `plain_name` spells them.
_PMIDS = ("pmid", "pubmedid")
ID_FIELDS = ("id", *_PMIDS, "docid", "documentid", "pmcid", "doi")
TITLE_FIELDS = ("title", "articletitle")
BODY_FIELDS = ("text", "abstract", "abstracttext", "abstractnote")
# What R, pandas, databases and Scopus write for a missing value.
_MISSING = {"", "NA", "N/A", "#N/A", "NaN", "nan", "None", "NULL", "null", "[No abstract available]"}


@lru_cache(1000)
def plain_name(name: str) -> str:
    """`PubMed ID` and `pubmed_id` are both `pubmedid`."""
    return re.sub(r"[\W_]", "", name.lower())


def has_text(names: Iterable[str]) -> bool:
    return any(name in BODY_FIELDS or name in TITLE_FIELDS for name in names)


def id_and_text(fields: Mapping[str, object], source: Source, line: int) -> tuple[str, str]:
    """A record without an id is named by its line, like a line of plain text. Raises `Malformed`."""
    if fields.keys().isdisjoint(BODY_FIELDS):
        source.warnings["record(s) have no abstract or text field, so only their titles are read"] += 1
    text = _first(fields, ["text"]) or join_lines(
        _first(fields, TITLE_FIELDS).strip(), _first(fields, BODY_FIELDS).strip()
    )
    return _id(fields) or f"{source.name}-{line}", text


def _id(fields: Mapping[str, object]) -> str:
    for name in ID_FIELDS:
        value = fields.get(name)
        id = str(value) if type(value) in (int, float) else _first(fields, [name]).strip()
        if id in _MISSING:
            continue
        # A data frame writes 123.0 in a column with gaps, and a spreadsheet may round to 1.2E+07.
        id = re.sub(r"^(\d+)\.0+$", r"\1", id)
        if re.fullmatch(r"\d[.,]\d+E\+\d+", id, re.IGNORECASE) or (
            name in _PMIDS and re.search(r"\d\D\d{3}", id)
        ):
            raise Malformed(f'"{name}" is {id!r:.60}', "save the column as text or as plain whole numbers")
        return f"PMC{id}" if name == "pmcid" and id.isdigit() else id
    return ""


def _first(fields: Mapping[str, object], names: Iterable[str]) -> str:
    """The first of these fields that has a value."""
    for name in names:
        value = fields.get(name)
        if isinstance(value, str):
            if value.strip() not in _MISSING:
                return value
        elif value is not None and not (isinstance(value, float) and math.isnan(value)):
            raise Malformed(f'"{name}" of the record is {reprlib.repr(value)}', "make it a string")
    return ""
