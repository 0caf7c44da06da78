"""The one place that decides what format a path has."""

import re
from pathlib import Path
from typing import Literal

import ijson

from bioevent.errors import InputError, Problem
from bioevent.formats.streams import iter_pieces, open_bytes, root_tag

FileKind = Literal["text", "jsonl", "pubtator", "pubmed", "bioc-xml", "bioc-json"]
OutputKind = Literal["jsonl", "csv", "folder"]

# What is read in a folder, gzipped or not. A file that is named by itself may have any other suffix.
INPUT_SUFFIXES = (".txt", ".jsonl", ".pubtator", ".xml", ".bioc", ".json", ".biocxml", ".biocjson")
READABLE = "give plain text, JSON Lines, PubMed XML, PubTator, BioC, or a folder of standoff or brat files"

_XML_ROOTS: dict[str, FileKind] = {
    "PubmedArticleSet": "pubmed",
    "PubmedArticle": "pubmed",
    "collection": "bioc-xml",
}
# These would pass for plain text.
_OTHER_FORMATS = (".csv", ".tsv", ".a1", ".a2", ".ann", ".conllu", ".nxml", ".html", ".nbib", ".ris", ".pdf")
_NOT_WRITTEN = (".json", ".tsv", ".txt", ".xml", ".xlsx", ".pubtator", ".gz")
_PUBTATOR_TITLE = re.compile(r"[^\s|]+\|t\|")


def suffix(path: Path) -> str:
    """In lower case, and that of the content if the file is gzipped."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_jsonl(path: Path) -> bool:
    return suffix(path) == ".jsonl" and not path.is_dir()


def file_kind(path: Path) -> FileKind | None:
    """By the name, and by how the file starts where formats share a suffix. None if it is of no format."""
    if is_jsonl(path):
        return "jsonl"
    if suffix(path) in (".xml", ".bioc", ".biocxml"):
        return _XML_ROOTS.get(root_tag(path))
    if suffix(path) in (".json", ".biocjson"):
        return None if bioc_prefix(path) is None else "bioc-json"
    if suffix(path) in _OTHER_FORMATS:
        return None
    # PubTator corpora are often named .txt.
    start = next((piece for _, piece in iter_pieces(path, 1000) if str(piece).strip()), "")
    if isinstance(start, InputError):
        raise start
    return "pubtator" if suffix(path) == ".pubtator" or _PUBTATOR_TITLE.match(start) else "text"


def bioc_prefix(path: Path) -> str | None:
    """Where a JSON file has its BioC documents: NCBI's services wrap them in several ways, or not at all."""
    try:
        with open_bytes(path) as file:
            events = ijson.parse(file, multiple_values=True)
            return next((at for at, event, key in events if (event, key) == ("map_key", "passages")), None)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise not_json(path) from error


def not_json(path: Path) -> InputError:
    return InputError(Problem(path, None, "not whole JSON in UTF-8", "fetch or export it again"))


def output_kind(path: Path) -> OutputKind:
    if (ending := path.suffix.lower()) in _NOT_WRITTEN:
        remedy = "give a new folder, or a name that ends in .csv or .jsonl"
        raise InputError(Problem(path, None, f"cannot write {ending} files", remedy))
    return "jsonl" if is_jsonl(path) else "csv" if ending == ".csv" else "folder"
