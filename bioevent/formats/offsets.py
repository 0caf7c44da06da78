"""Holds each mention's offsets against the text, and finds out how they were counted."""

import re
from collections.abc import Iterator, Sequence

from bioevent.annotation.document import Mention
from bioevent.errors import Problem
from bioevent.formats.entry import Entry
from bioevent.formats.lines import excerpt

BYTE_ORDER_MARK = "\ufeff"

# What other tools count in place of characters: the encoding, and the bytes in one unit.
_OTHER_UNITS = {"UTF-8 bytes": ("utf-8", 1), "UTF-16 code units": ("utf-16-le", 2)}
_WHITESPACE = re.compile(r"\s+")


def indexed_text(saved: str, entries: Sequence[Entry]) -> str:
    """The text that the offsets index.

    An editor may have added a byte-order mark or carriage returns after the text was annotated, and
    only the quotes can tell. Where they fit either way, the text stays as it was saved.
    """
    unmarked = saved.removeprefix(BYTE_ORDER_MARK)
    readings = dict.fromkeys([saved, unmarked, saved.replace("\r\n", "\n"), unmarked.replace("\r\n", "\n")])
    if len(readings) == 1:
        return saved
    return min(readings, key=lambda text: len(_misplaced(text, entries)))


def offset_problems(text: str, entries: Sequence[Entry]) -> Iterator[Problem]:
    misplaced = _misplaced(text, entries)
    if not misplaced:
        return
    encoded = {unit: text.encode(encoding) for unit, (encoding, _) in _OTHER_UNITS.items()}
    for mention, entry in misplaced:
        unit = next((unit for unit in encoded if _fits_in(unit, encoded[unit], mention, entry.quote)), None)
        if unit:
            yield entry.problem(
                f"the offsets of {mention.id} count {unit}", "count characters (Unicode code points) instead"
            )
        else:
            yield entry.problem(*_explain(text, mention, entry.quote))


def shift_problem(text: str, entries: Sequence[Entry]) -> Problem | None:
    """Answers that were made for another copy of the text would silently score nothing."""
    quoted = [entry for entry in entries if entry.quote]
    misplaced = [entry for _, entry in _misplaced(text, quoted)]
    if len(misplaced) < max(3, len(quoted) / 2) or not all(
        str(entry.quote) in text for entry in misplaced[:3]
    ):
        return None
    return misplaced[0].problem(
        "most quotes are elsewhere in the gold text than their offsets say",
        "predict from the gold texts, with the same line endings",
    )


def _misplaced(text: str, entries: Sequence[Entry]) -> list[tuple[Mention, Entry]]:
    return [
        (entry.annotation, entry)
        for entry in entries
        if isinstance(entry.annotation, Mention) and not _fits(text, entry.annotation, entry.quote)
    ]


def _fits(text: str, mention: Mention, quote: str | None) -> bool:
    length = 0
    for start, end in mention.spans:
        if not 0 <= start < end <= len(text):
            return False
        length += end - start
    if quote is None:
        return True
    return length <= _longest_span(quote) and _same(" ".join([text[a:b] for a, b in mention.spans]), quote)


def _fits_in(unit: str, encoded: bytes, mention: Mention, quote: str | None) -> bool:
    if not quote or sum(end - start for start, end in mention.spans) > _longest_span(quote):
        return False
    encoding, width = _OTHER_UNITS[unit]
    if not all(0 <= start < end <= len(encoded) // width for start, end in mention.spans):
        return False
    pieces = (encoded[start * width : end * width] for start, end in mention.spans)
    return _same(" ".join(piece.decode(encoding, "replace") for piece in pieces), quote)


def _longest_span(quote: str) -> int:
    """A generous bound. It spares copying out huge spans with short quotes, which could take minutes."""
    return 4 * len(quote) + 100


def _same(covered: str, quote: str) -> bool:
    """A quote has spaces for line breaks, and an editor may have added or trimmed some at its end."""
    return covered == quote or _WHITESPACE.sub(" ", covered).rstrip() == _WHITESPACE.sub(" ", quote).rstrip()


def _explain(text: str, mention: Mention, quote: str | None) -> tuple[str, str]:
    for start, end in mention.spans:
        if start >= end:
            return f"{mention.id} has the empty span {start} {end}", "end it just past its last character"
        if start < 0 or end > len(text):
            return (
                f"{mention.id} spans {start} {end}, outside the text's {len(text)} characters",
                "correct the offsets, or restore the text that was annotated",
            )
    covered = excerpt(" ".join(text[start : min(end, start + 100)] for start, end in mention.spans[:30]))
    if not quote:
        return f"{mention.id} quotes no text", f"add the text that it covers, {covered}"
    return (
        f"{mention.id} quotes {excerpt(quote)} but the text there is {covered}",
        "correct the offsets, or restore the text that was annotated",
    )
