"""BioC, in XML and in JSON.

The `bioc` package is not used: its readers keep the whole collection in memory, and take no parser options.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ijson
from lxml import etree

from bioevent.annotation.document import Span
from bioevent.errors import InputError, Problem
from bioevent.formats.kinds import bioc_prefix, not_json
from bioevent.formats.outcomes import Mark, Outcome, Placed, marked_document
from bioevent.formats.streams import element_text, iter_elements, open_bytes
from bioevent.formats.validation import too_large
from bioevent.limits import MAX_DOCUMENT_CHARACTERS

# A document, passage, sentence or annotation, as BioC JSON has it.
Part = dict[str, Any]

# BioC leaves the infons' names open. These hold an identifier, and these are named for its database.
_IDENTIFIERS = ("identifier", "concept_id", "cui")
_DATABASES = ("mesh", "omim", "ncbi gene", "ncbi taxonomy", "uniprot", "chebi")


def read_bioc_xml(path: Path) -> Iterator[Placed]:
    for element in iter_elements(path, "document"):
        yield element.sourceline, _outcome(_as_json(element), path, element.sourceline)


def read_bioc_json(path: Path) -> Iterator[Placed]:
    prefix = bioc_prefix(path)
    try:
        with open_bytes(path) as file:
            for document in ijson.items(file, prefix, multiple_values=True):
                yield None, _outcome(document, path, None)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise not_json(path) from error


def _as_json(element: etree._Element) -> Part:
    part: Part = {name: element_text(element.find(name)) for name in ("id", "offset", "text")}
    part["infons"] = {infon.get("key", ""): element_text(infon) for infon in element.iterfind("infon")}
    part["locations"] = [dict(location.attrib) for location in element.iterfind("location")]
    for name in ("passage", "sentence", "annotation"):
        part[f"{name}s"] = list(map(_as_json, element.iterfind(name)))
    return part | {"source line": element.sourceline}


def _outcome(document: Part, path: Path, line: int | None) -> Outcome:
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
        marks = [_mark(annotation) for annotation in annotations if annotation.get("locations")]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else "a field is of the wrong kind"
        remedy = "give it an id and passages, and whole numbers for each offset and length"
        return InputError(Problem(path, line, f"document {id} is not BioC ({fault})", remedy))
    if marks and not text:
        cause = f"document {id} has annotations but no text"
        return InputError(Problem(path, line, cause, "export it with the text of its passages"))
    return marked_document(id, text, marks, path, line)


def _mark(annotation: Part) -> Mark:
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
    return Mark(infons.get("type", ""), spans, quote, identifiers, annotation.get("source line"))
