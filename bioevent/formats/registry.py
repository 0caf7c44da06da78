"""The table of input formats. A new format is a module with a reader, and a row here."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from bioevent.formats import bioc, jsonl, pubmed, pubtator, text
from bioevent.formats.common.files import suffix
from bioevent.formats.common.records import Record


class FileFormat(NamedTuple):
    """`recognises` looks at the start of a file, to tell apart the formats that share a suffix."""

    name: str
    suffixes: tuple[str, ...]
    read: Callable[[Path], Iterator[Record]]
    recognises: Callable[[Path], bool] = lambda path: True


_XML = (".xml", ".bioc", ".biocxml")
PLAIN_TEXT = FileFormat("plain text", (".txt",), text.read_plain_text)
# The first row that fits a file is its format.
FORMATS = (
    FileFormat("JSON Lines", (".jsonl",), jsonl.read_jsonl),
    FileFormat("PubMed XML", _XML, pubmed.read_pubmed, pubmed.is_pubmed),
    FileFormat("PubTator", (".pubtator", ".txt"), pubtator.read_pubtator, pubtator.is_pubtator),
    FileFormat("BioC XML", _XML, bioc.read_bioc_xml, bioc.is_bioc_xml),
    FileFormat("BioC JSON", (".json", ".biocjson"), bioc.read_bioc_json, bioc.is_bioc_json),
    PLAIN_TEXT,
)
SUFFIXES = {ending for format in FORMATS for ending in format.suffixes}
READABLE = f"give {', '.join(format.name for format in FORMATS)}, or a folder of standoff or brat files"
# Formats without a reader, which must not pass for plain text.
_REFUSED = {".csv", ".tsv", ".a1", ".a2", ".ann", ".conllu", ".nxml", ".html", ".nbib", ".ris", ".pdf"}


def file_format(path: Path) -> FileFormat | None:
    """None if no reader takes the file. An unknown suffix counts as `.txt`."""
    ending = suffix(path) if suffix(path) in SUFFIXES | _REFUSED else ".txt"
    return next((row for row in FORMATS if ending in row.suffixes and row.recognises(path)), None)
