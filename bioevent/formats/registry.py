"""Tells a file's format from its content. A new one needs a reader, an entry and a test here."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bioevent.errors import InputError, Problem
from bioevent.formats import bioc, jats, jsonl, medline, pubmed, pubtator, table, text, unread
from bioevent.formats.common.records import Record
from bioevent.formats.common.sources import Source
from bioevent.formats.common.xml import root_tag


class FileFormat(NamedTuple):
    name: str
    read: Callable[[Source], Iterator[Record]]


class NoRecords(InputError):
    """XML, JSON or a table of another kind. In a folder it is most likely metadata, and no loss."""


FORMATS = (
    PLAIN_TEXT := FileFormat("plain text", text.read_plain_text),
    JSON_LINES := FileFormat("JSON Lines", jsonl.read_jsonl),
    TABLE := FileFormat("CSV or TSV", table.read_table),
    PUBMED := FileFormat("PubMed XML", pubmed.read_pubmed),
    MEDLINE := FileFormat("MEDLINE", medline.read_medline),
    JATS := FileFormat("JATS", jats.read_jats),
    PUBTATOR := FileFormat("PubTator", pubtator.read_pubtator),
    BIOC_XML := FileFormat("BioC XML", bioc.read_bioc_xml),
    BIOC_JSON := FileFormat("BioC JSON", bioc.read_bioc_json),
)
READABLE = f"give {', '.join(format.name for format in FORMATS)}, or a folder of standoff or brat files"

_BY_ROOT = dict.fromkeys(pubmed.ROOTS, PUBMED) | dict.fromkeys(jats.ROOTS, JATS) | {"collection": BIOC_XML}
# Where the content says nothing, as when the first record is broken, the reader reports what is wrong.
_BY_SUFFIX = {".jsonl": JSON_LINES, ".ndjson": JSON_LINES, ".pubtator": PUBTATOR, ".nbib": MEDLINE}
_XML, _JSON = (".xml", ".nxml", ".bioc", ".biocxml"), (".json", ".biocjson")
# A file with one of these was meant to be read, so in a folder its refusal is a bad record.
SUFFIXES = {".txt", ".tar", ".tgz", *_XML, *_JSON, *_BY_SUFFIX, *table.SUFFIXES}
_NEVER_PROSE = {".a1", ".a2", ".ann", ".conllu", ".html", ".ris", ".pdf", *SUFFIXES} - {".txt"}


def file_format(source: Source) -> FileFormat:
    """Raises an error that names the format, if it is one that is not read."""
    ending = source.suffix
    unread.refuse_binary(source)
    if not source.start.strip() and not source.is_cut and ending in SUFFIXES - {".txt"}:
        raise InputError(Problem(source.path, None, "holds no records", "fetch or export it again"))
    if jsonl.starts_with_record(source):
        return JSON_LINES
    if medline.is_medline(source):
        return MEDLINE
    if pubtator.is_pubtator(source):
        return PUBTATOR
    unread.refuse_text(source)
    if root := root_tag(source):
        if root in _BY_ROOT and (root != "article" or "<front" in source.start):
            return _BY_ROOT[root]
        remedy = "give PubMed XML, JATS or BioC, or " + unread.AS_JSON_LINES
        raise NoRecords(unread.not_read(source, f"XML with the root <{root}>", remedy))
    unread.refuse_annotated_json(source)
    if bioc.is_bioc_json(source):
        return BIOC_JSON
    if jsonl.has_object_lines(source) or (_BY_SUFFIX.get(ending) is JSON_LINES and unread.is_json(source)):
        return JSON_LINES
    if unread.is_json(source):
        raise NoRecords(unread.not_read(source, "JSON other than BioC", unread.AS_JSON_LINES))
    if table.is_table(source):
        return TABLE
    if ending in table.SUFFIXES or table.is_other_table(source):
        name = "a table whose header names no text, title or abstract"
        raise NoRecords(unread.not_read(source, name, unread.AS_TABLE))
    if ending in _BY_SUFFIX:
        return _BY_SUFFIX[ending]
    _require_prose_name(source, ending)
    return PLAIN_TEXT


def _require_prose_name(source: Source, ending: str) -> None:
    """Words in a file that is named as something else are most likely a server's error message."""
    if source.path.suffix.lower() == ".gz" and not source.is_compressed:
        raise InputError(Problem(source.path, None, "not a whole gzip file", "fetch it again"))
    if ending in _NEVER_PROSE:
        kind = (
            "well-formed XML" if ending in _XML else "JSON" if ending in _JSON else "of a format that is read"
        )
        remedy = "fetch or export it again, or name it .txt if it is plain text"
        raise InputError(Problem(source.path, None, f"not {kind}", remedy))
