"""Finds a record's id and text among named fields: a table's columns, or a JSON object's keys."""

import math
import re
import reprlib
import unicodedata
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
# OpenAlex and Crossref write an id or a DOI as an address.
_HOST = re.compile(r"^https?://[^/]+/")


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
    if not text:
        source.warnings["record(s) have no text"] += 1
    return _id(fields) or f"{source.name}-{line}", text


def _id(fields: Mapping[str, object]) -> str:
    for name in ID_FIELDS:
        value = fields.get(name)
        id = str(value) if type(value) in (int, float) else _first(fields, [name]).strip()
        if id not in _MISSING:
            id = _as_whole_number(name, _HOST.sub("", id).rstrip("/"))
            return f"PMC{id}" if name == "pmcid" and id.isdigit() else id
    return ""


def _as_whole_number(name: str, id: str) -> str:
    """A data frame writes 123.0 in a column with gaps, and a spreadsheet 1.23E+02, perhaps rounded."""
    if whole := re.fullmatch(r"(\d+)\.0+", id):
        return whole[1]
    if scientific := re.fullmatch(r"(\d)[.,]?(\d*)[eE]\+(\d\d?)", id):
        if len(scientific[2]) == int(scientific[3]):
            return scientific[1] + scientific[2]
    elif name not in _PMIDS or not re.search(r"\d\D\d{3}", id):
        return unicodedata.normalize("NFKC", id) if id.isdigit() else id
    raise Malformed(f'"{name}" is {id!r:.60}', "save the column as text or as plain whole numbers")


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
