"""Fits the entities of BioC and PubTator to their text. Writers differ in how they count and quote."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from bioevent.annotation.document import Span
from bioevent.errors import InputError
from bioevent.formats.common.records import Entity, MisplacedEntities, Outcome, build_document

# Spellings that neither a letter's name nor its decomposition gives.
_OTHER_SPELLINGS = {"μ": ["u"], "λ": ["lambda"], "ß": ["ss", "b", "beta"]}
# Each character beyond ASCII multiplies the spellings to try.
_MAX_QUOTE_CHARACTERS, _MAX_RESPELT_CHARACTERS = 200, 8


def fit_entities(
    id: str,
    text: str,
    entities: Sequence[Entity],
    path: Path,
    line: int | None,
    text_by_bytes: str | None = None,
) -> Outcome:
    """As `build_document`, but offsets may count UTF-8 bytes, and quotes may be in ASCII. The quotes decide.

    `text_by_bytes` is the text if its passages' offsets count bytes too.
    """
    as_written = build_document(id, text, entities, path, line)
    has_other_fault = isinstance(as_written, InputError) and not isinstance(as_written, MisplacedEntities)
    # Quotes must fit exactly here: counted in characters, the bytes of "TNF-α" would pass as "TNF-α ".
    if text.isascii() or has_other_fault or all(_is_exact(text, entity) for entity in entities):
        return as_written
    readings = [(text, entities)]
    if converted := _from_byte_offsets(text_by_bytes or text, entities):
        readings.insert(0, (text_by_bytes or text, converted))
    for reading, candidates in readings:
        outcome = build_document(id, reading, [_requoted(reading, e) for e in candidates], path, line)
        if not isinstance(outcome, MisplacedEntities):
            return outcome
    return as_written


def _is_exact(text: str, entity: Entity) -> bool:
    start, end = entity.spans[0]
    return end <= len(text) and entity.quote in (None, text[start:end])


def _from_byte_offsets(text: str, entities: Sequence[Entity]) -> list[Entity] | None:
    """None if an offset is outside the text, or inside a character."""
    data = text.encode()
    offsets = sorted({0, *(offset for entity in entities for span in entity.spans for offset in span)})
    if offsets[0] < 0 or offsets[-1] > len(data):
        return None
    characters = {0: 0}
    try:
        for start, end in pairwise(offsets):
            characters[end] = characters[start] + len(data[start:end].decode())
    except UnicodeDecodeError:
        return None
    return [e._replace(spans=tuple(Span(characters[a], characters[b]) for a, b in e.spans)) for e in entities]


def _requoted(text: str, entity: Entity) -> Entity:
    """Takes a quote such as "TNF-a" or "TNF-alpha" for the "TNF-α" at its offsets."""
    start, end = entity.spans[0]
    if not entity.quote or end - start > _MAX_QUOTE_CHARACTERS:
        return entity
    covered = text[start:end]
    if not 0 < sum(not character.isascii() for character in covered) <= _MAX_RESPELT_CHARACTERS:
        return entity
    is_respelt = re.fullmatch("".join(map(_spellings, covered)), entity.quote)
    return entity._replace(quote=covered) if is_respelt else entity


def _spellings(character: str) -> str:
    """A pattern for the ways to write the character in ASCII."""
    if character.isascii():
        return re.escape(character)
    base = unicodedata.normalize("NFKD", character)
    spellings = [character, base.encode("ascii", "ignore").decode(), *_OTHER_SPELLINGS.get(base.lower(), [])]
    # As in GREEK SMALL LETTER ALPHA, or LATIN SMALL LETTER O WITH STROKE.
    if name := re.search(r"LETTER (\w+)", unicodedata.name(base[0], "")):
        spellings += [name[1], name[1][:2], name[1][0]]
    other = "[? ]" if character.isalnum() else r"\+/-|."
    return f"(?i:{'|'.join(re.escape(spelling) for spelling in sorted(set(spellings)) if spelling)}|{other})"
