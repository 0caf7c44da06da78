"""BioC, in XML and in JSON.

The `bioc` package is not used: its readers keep the whole collection in memory, and take no parser options.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import ijson
from lxml import etree

from bioevent.annotation.document import Span
from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import open_bytes, too_large
from bioevent.formats.common.records import Entity, Outcome, Record, build_document
from bioevent.formats.common.xml import element_text, iter_elements, root_tag
from bioevent.limits import MAX_DOCUMENT_CHARACTERS

# A document, passage, sentence or annotation, as BioC JSON has it.
Part = dict[str, Any]

# BioC does not fix the names of infons. An identifier is under a general name, or under its database's.
_IDENTIFIERS = ("identifier", "concept_id", "cui")
_DATABASES = ("mesh", "omim", "ncbi gene", "ncbi taxonomy", "uniprot", "chebi")


def is_bioc_xml(path: Path) -> bool:
    return root_tag(path) == "collection"


def is_bioc_json(path: Path) -> bool:
    return _document_prefix(path) is not None


def read_bioc_xml(path: Path) -> Iterator[Record]:
    for element in iter_elements(path, "document"):
        yield element.sourceline, _document(_as_json(element), path, element.sourceline)


def read_bioc_json(path: Path) -> Iterator[Record]:
    for document in _parse_json(path, ijson.items, _document_prefix(path)):
        yield None, _document(document, path, None)


def _document_prefix(path: Path) -> str | None:
    """Where a JSON file has its documents: NCBI's services wrap them in several ways, or not at all."""
    events = _parse_json(path, ijson.parse)
    return next((prefix for prefix, event, key in events if (event, key) == ("map_key", "passages")), None)


def _parse_json(path: Path, parser: Callable[..., Iterator[Any]], *arguments: object) -> Iterator[Any]:
    try:
        with open_bytes(path) as file:
            yield from parser(file, *arguments, multiple_values=True)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise InputError(
            Problem(path, None, "not whole JSON in UTF-8", "fetch or export it again")
        ) from error


def _as_json(element: etree._Element) -> Part:
    part: Part = {name: element_text(element.find(name)) for name in ("id", "offset", "text")}
    part["infons"] = {infon.get("key", ""): element_text(infon) for infon in element.iterfind("infon")}
    part["locations"] = [dict(location.attrib) for location in element.iterfind("location")]
    for name in ("passage", "sentence", "annotation"):
        part[f"{name}s"] = list(map(_as_json, element.iterfind(name)))
    return part | {"source line": element.sourceline}


def _document(document: Part, path: Path, line: int | None) -> Outcome:
    id = "?"
    try:
        id = str(document["id"] or "").strip()
        text = ""
        parts = [document]
        for passage in document["passages"]:
            sentences = passage.get("sentences") or []
            parts += [passage, *sentences]
            for index, piece in enumerate([passage] if passage.get("text") else sentences):
                if (offset := int(piece["offset"])) > MAX_DOCUMENT_CHARACTERS:
                    return too_large(path, line)
                # Each piece stands at its offset. Some writers give every passage the offset 0.
                gap = offset - len(text) if offset >= len(text) else 1
                text += (" " if index else "\n") * gap + (piece.get("text") or "")
        annotations = [annotation for part in parts for annotation in part.get("annotations") or []]
        # An annotation without a location is about the whole document.
        entities = [_entity(annotation) for annotation in annotations if annotation.get("locations")]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else "a field is of the wrong kind"
        remedy = "give it an id and passages, and whole numbers for each offset and length"
        return InputError(Problem(path, line, f"document {id} is not BioC ({fault})", remedy))
    if entities and not text:
        cause = f"document {id} has annotations but no text"
        return InputError(Problem(path, line, cause, "export it with the text of its passages"))
    return build_document(id, text, entities, path, line)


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
