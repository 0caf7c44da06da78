"""BioC, in XML and in JSON.

The `bioc` package is not used: its readers keep the whole collection in memory, and take no parser options.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import ijson
from lxml import etree

from bioevent.annotation.document import Span
from bioevent.errors import InputError, Problem
from bioevent.formats.common.entities import fit_entities
from bioevent.formats.common.files import BYTE_ORDER_MARK, MAX_RECORD_PARTS, too_large
from bioevent.formats.common.records import Entity, Outcome, Record
from bioevent.formats.common.sources import RecordLimiter, Source
from bioevent.formats.common.xml import element_text, iter_elements
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

# A document, passage, sentence or annotation, as BioC JSON has it.
Part = dict[str, Any]

# BioC does not fix the names of infons. An identifier is under a general name, or under its database's.
_IDENTIFIERS = ("identifier", "concept_id", "cui")
_DATABASES = ("mesh", "omim", "ncbi gene", "ncbi taxonomy", "uniprot", "chebi")
_NESTED = ("passage", "sentence", "annotation")
_COUNT_NESTED = etree.XPath(" + ".join(f"count(descendant::{tag})" for tag in _NESTED))
_MAX_NESTED = 3 * MAX_DOCUMENT_ANNOTATIONS // 2


def is_bioc_json(source: Source) -> bool:
    return bool(re.match(r"\s*[\[{]", source.start) and re.search(r'"passages"\s*:', source.start))


def read_bioc_xml(source: Source) -> Iterator[Record]:
    for element in iter_elements(source, "document"):
        line = element.sourceline
        if _COUNT_NESTED(element) > _MAX_NESTED:
            yield line, too_large(source.path, line)
        else:
            yield line, _document(_as_json(element), source, line)


def read_bioc_json(source: Source) -> Iterator[Record]:
    mark = BYTE_ORDER_MARK.encode()
    source.stream.read(len(mark) * source.start_bytes.startswith(mark))
    stream = RecordLimiter(source, b"{[,", 2 * MAX_RECORD_PARTS)
    try:
        for document in ijson.items(stream, _document_prefix(source), multiple_values=True):
            stream.start_record()
            yield None, _document(document, source, None)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        problem = Problem(source.path, None, "not whole JSON in UTF-8", "fetch or export it again")
        raise InputError(problem) from error


def _document_prefix(source: Source) -> str:
    """Where a JSON file has its documents: NCBI's services wrap them in several ways, or not at all."""
    events = ijson.parse(BytesIO(source.start.encode()), buf_size=512, multiple_values=True)
    return next((prefix for prefix, event, key in events if (event, key) == ("map_key", "passages")), "")


def _as_json(element: etree._Element) -> Part:
    part: Part = {"id": "", "offset": "", "infons": {}, "source line": element.sourceline}
    for child in element:
        if (tag := child.tag) in ("id", "offset", "text"):
            part[tag] = element_text(child)
        elif tag == "infon":
            part["infons"][child.get("key", "")] = element_text(child)
        elif tag in ("location", "relation"):
            part.setdefault(f"{tag}s", []).append(dict(child.attrib))
        elif tag in _NESTED:
            part.setdefault(f"{tag}s", []).append(_as_json(child))
    return {"passages": []} | part if element.tag == "document" else part


def _document(document: Part, source: Source, line: int | None) -> Outcome:
    path, id = source.path, "?"
    try:
        id = str(document["id"] or "").strip()
        id = _paper_id(id, document)
        parts, pieces = [document], []
        for passage in document["passages"]:
            sentences = passage.get("sentences") or []
            parts += [passage, *sentences]
            for index, piece in enumerate([passage] if passage.get("text") else sentences):
                pieces.append((int(piece["offset"]), " " if index else "\n", piece.get("text") or ""))
        annotations = [annotation for part in parts for annotation in part.get("annotations") or []]
        if len(parts) + len(annotations) > _MAX_NESTED or any(
            offset > MAX_DOCUMENT_CHARACTERS or len(text) > MAX_DOCUMENT_CHARACTERS
            for offset, _, text in pieces
        ):
            return too_large(path, line)
        # An annotation without a location is about the whole document.
        entities = [_entity(annotation) for annotation in annotations if annotation.get("locations")]
        text = _join(pieces, in_bytes=False)
        text_by_bytes = _join(pieces, in_bytes=True) if entities and not text.isascii() else None
        source.warnings["BioC relation(s) were not read"] += sum(len(p.get("relations") or ()) for p in parts)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else "a field is of the wrong kind"
        remedy = "give it an id and passages, and whole numbers for each offset and length"
        return InputError(Problem(path, line, f"document {id} is not BioC ({fault})", remedy))
    if entities and not text:
        cause = f"document {id} has annotations but no text"
        return InputError(Problem(path, line, cause, "export it with the text of its passages"))
    return fit_entities(id, text, entities, path, line, text_by_bytes)


def _paper_id(id: str, document: Part) -> str:
    """NCBI names a full text by its PMC number without "PMC", which would pass for another paper's PMID."""
    front = next((passage.get("infons") for passage in document["passages"]), None) or {}
    pmid, _, pmcid = str(document.get("_id", "")).partition("|")
    pmcid = str(document.get("pmcid") or front.get("article-id_pmc") or pmcid)
    if not id.isdigit() or id != pmcid.removeprefix("PMC"):
        return id
    pmid = str(document.get("pmid") or front.get("article-id_pmid") or pmid).removesuffix(".0")
    return pmid if pmid.isdigit() else f"PMC{id}"


def _join(pieces: list[tuple[int, str, str]], *, in_bytes: bool) -> str:
    """Puts each piece of text at its offset, and fills the gap before it with its separator."""
    joined, end = [], 0
    for offset, separator, text in pieces:
        gap = offset - end if offset >= end else 1  # Some writers give every passage the offset 0.
        joined += [separator * gap, text]
        end += gap + len(text.encode() if in_bytes else text)
    return "".join(joined)


def _entity(annotation: Part) -> Entity:
    infons = {key: str(value) for key, value in (annotation.get("infons") or {}).items() if value}
    identifiers = [value for key, value in infons.items() if key.lower() in _IDENTIFIERS]
    identifiers += [
        value if ":" in value else f"{key}:{value}"
        for key, value in infons.items()
        if key.lower() in _DATABASES and value not in ("-", "-1")
    ]
    places = [(int(location["offset"]), int(location["length"])) for location in annotation["locations"]]
    spans = tuple(Span(offset, offset + length) for offset, length in places)
    # Writers differ in how they quote an entity of several pieces.
    quote = str(annotation["text"]) if annotation.get("text") and len(spans) == 1 else None
    return Entity(infons.get("type", ""), spans, quote, identifiers, annotation.get("source line"))
