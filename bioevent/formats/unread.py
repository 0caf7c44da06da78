"""Recognises formats that have no reader, so that they are refused by name and never pass for prose."""

import re
from contextlib import suppress

import ijson

from bioevent.errors import InputError, Problem
from bioevent.formats.common.sources import Source

AS_TABLE = "save it as CSV in UTF-8, with a column named text, or with pmid, title and abstract"
AS_JSON_LINES = 'convert it to JSON Lines, with an "id" and a "text" in one object a line'
AS_TEXT = "save its text as plain text in UTF-8, or fetch the paper as JATS XML from PubMed Central"
FROM_PUBMED = 'save the records from PubMed in the format "PubMed"'
AS_CITATIONS = f"{FROM_PUBMED}, or as CSV with the columns pmid, title and abstract"
UNPACK = "unpack it, and give the folder"

# A name, a pattern for the file's first bytes, and the way out. The first that fits counts.
_BINARY = [
    ("a PDF file", rb"\s*%PDF-\d", AS_TEXT),
    ("a Word or OpenDocument text", rb"PK\x03\x04.*?(word/(document|_rels)|opendocument\.text)", AS_TEXT),
    ("an Excel or OpenDocument workbook", rb"PK\x03\x04.*?(xl/(work|_rels)|opendocument\.spread)", AS_TABLE),
    ("a zip archive", rb"PK\x03\x04|PK\x05\x06", UNPACK),
    ("a Word or Excel file", rb"\xd0\xcf\x11\xe0", f"save its text as plain text, or {AS_TABLE}"),
    ("a 7z, RAR or Zstandard archive", rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", UNPACK),
    ("a Parquet or Arrow table", rb"PAR1\x15|ARROW1\x00", AS_TABLE),
    (
        "not UTF-8, but UTF-16 or UTF-32",
        rb"\xff\xfe|(\0\0)?\xfe\xff|([^\0]\0){4}|(\0[^\0]){4}",
        "save it as UTF-8",
    ),
]
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])

# As in "J Biol. 2021 Mar 3;12(1):1-2".
_CITATION = r"\.\s\d{4}(\s[A-Z][a-z]{2}[-\w\s]{0,12})?(;\s?\w|:\w|\.\s(doi|Epub))"
# The same, for the lines that are not blank. An export may have a few lines of its own above the records.
_ABOVE = r"(.*\n){0,5}?"
_TEXT = [
    ("RIS", rf"{_ABOVE}TY {{1,2}}- \w+ *\n[A-Z][A-Z0-9] {{1,2}}-", AS_CITATIONS),
    ("BibTeX", r"(%.*\n)*" + _ABOVE + r" *@\w+ *\{\s*([^\s,]*,\s*)?[\w-]+ *=", AS_CITATIONS),
    ("EndNote's tagged format", rf"{_ABOVE}%0 .+\n%\S ", AS_CITATIONS),
    ("a Web of Science export", r"FN .+\nVR \d|PT [A-Z] *\n[A-Z]{2} ", AS_CITATIONS),
    ("a file of tagged citations", rf"{_ABOVE}([A-Z][A-Z0-9]  - .*\n( .*\n)*){{3}}", AS_CITATIONS),
    ("a list of PMIDs, without their text", r"((PMC)?\d{5,9}[ ,]*\n)+\d*\n?\Z", FROM_PUBMED),
    (
        "HTML",
        r"(?is)\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*){0,9}<(!DOCTYPE html|html|head|body|div)[\s>]",
        AS_TEXT,
    ),
    ("RTF", r"\{\\rtf\d", AS_TEXT),
    ("PostScript", "%!PS", AS_TEXT),
    ("LaTeX", r"(%.*\n)*\\document(class|style)\b", AS_TEXT),
    ("FASTA", r">.*\n[A-Za-z*-]{40,}\n", "give text, not sequences"),
    ("CoNLL-U", r"(#.*\n)*1(-\d)?(\t[^\t\n]+){9}\n", "give the text that was parsed"),
    (
        "a standoff or brat annotation file",
        r"T\d+\t\S+ \d+ \d+|E\d+\t\S+:T\d+",
        "give the folder that holds it",
    ),
]
_BINARY_STARTS = [(name, re.compile(pattern, re.DOTALL), remedy) for name, pattern, remedy in _BINARY]
_TEXT_STARTS = [(name, re.compile(pattern), remedy) for name, pattern, remedy in _TEXT]


def not_read(source: Source, name: str, remedy: str) -> Problem:
    return Problem(source.path, None, f"not of a format that is read: it is {name}", remedy)


def refuse_binary(source: Source) -> None:
    data = source.start_bytes
    for name, pattern, remedy in _BINARY_STARTS:
        if pattern.match(data):
            raise InputError(not_read(source, name, remedy))
    # Text that was taken from a PDF has a stray control character here and there.
    if len(data) - len(data.translate(None, _CONTROL_BYTES)) > 2 + len(data) / 50:
        raise InputError(not_read(source, "binary data", "give a text file in UTF-8"))


def refuse_text(source: Source) -> None:
    lines = "".join(f"{line}\n" for line in source.first_lines)
    for name, pattern, remedy in _TEXT_STARTS:
        if pattern.match(lines):
            raise InputError(not_read(source, name, remedy))
    is_labelled = "\nPMID: " in source.start or "\nAuthor information:" in source.start
    if is_labelled and re.match(rf".{{2,150}}?{_CITATION}", lines):
        raise InputError(not_read(source, 'PubMed\'s "Abstract (text)"', FROM_PUBMED))
    if "PMID:" in lines and re.match(rf"(?s)1: .{{2,2000}}?{_CITATION}.{{1,500}}?PMID:\s+\d+[.;]", lines):
        raise InputError(not_read(source, 'PubMed\'s "Summary (text)"', FROM_PUBMED))


def refuse_annotated_json(source: Source) -> None:
    """These have keys that BioC and JSON Lines have too."""
    if not re.match(r"\s*[\[{]", source.start):
        return
    keys = set(re.findall(r'"(\w+)"\s*:', source.start))
    remedy = f'{AS_JSON_LINES}, and any "entities"'
    if {"document_id", "passages"} <= keys and "infons" not in keys:
        raise InputError(not_read(source, "BigBIO", remedy))
    if "denotations" in keys or {"sourcedb", "sourceid"} <= keys:
        raise InputError(not_read(source, "PubAnnotation", remedy))


def is_json(source: Source) -> bool:
    """A translated title such as "[Effects of IL-2]." is not, nor is a line that starts with "[1] "."""
    if re.match(r"""[\s\[]*\{\s*(["'])[^"'\n]*\1\s*:""", source.start):
        return True
    if re.match(r"\s*[\[{]", source.start):
        with suppress(ijson.JSONError):
            ijson.basic_parse_coro(ijson.sendable_list(), multiple_values=True).send(source.start.encode())
            return True
    return False
