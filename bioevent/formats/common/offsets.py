"""Checks each mention's offsets against the text, and explains a mismatch."""

import re
from collections.abc import Iterator, Sequence

from bioevent.annotation.document import Mention
from bioevent.errors import Problem
from bioevent.formats.common.files import BYTE_ORDER_MARK
from bioevent.formats.common.problems import Entry, excerpt

# What other tools count in place of characters: the encoding, and the bytes in one unit.
_OTHER_UNITS = {"UTF-8 bytes": ("utf-8", 1), "UTF-16 code units": ("utf-16-le", 2)}
_WHITESPACE = re.compile(r"\s+")
_RESTORE = "correct the offsets, or restore the text that was annotated"


def text_as_annotated(saved: str, entries: Sequence[Entry]) -> str:
    """Removes a byte-order mark or carriage returns that an editor added after the text was annotated.

    Only the quotes can tell. Where they fit either way, the text stays as it was saved.
    """
    unmarked = saved.removeprefix(BYTE_ORDER_MARK)
    versions = dict.fromkeys([saved, unmarked, saved.replace("\r\n", "\n"), unmarked.replace("\r\n", "\n")])
    return saved if len(versions) == 1 else min(versions, key=lambda text: len(_misplaced(text, entries)))


def offset_problems(text: str, entries: Sequence[Entry]) -> Iterator[Problem]:
    if misplaced := _misplaced(text, entries):
        encoded = {unit: text.encode(encoding) for unit, (encoding, _) in _OTHER_UNITS.items()}
        for mention, entry in misplaced:
            yield entry.problem(*_explain(text, encoded, mention, entry.quote))


def shift_problem(text: str, entries: Sequence[Entry]) -> Problem | None:
    """Detects answers that were made for another copy of the text, which would silently score nothing."""
    quoted = [entry for entry in entries if entry.quote]
    misplaced = [entry for _, entry in _misplaced(text, quoted)]
    if len(misplaced) >= max(3, len(quoted) / 2) and all(str(entry.quote) in text for entry in misplaced[:3]):
        cause = "most quotes are elsewhere in the gold text than their offsets say"
        return misplaced[0].problem(cause, "predict from the gold texts, with the same line endings")
    return None


def _misplaced(text: str, entries: Sequence[Entry]) -> list[tuple[Mention, Entry]]:
    return [
        (entry.annotation, entry)
        for entry in entries
        if isinstance(entry.annotation, Mention) and not _fits(text, entry.annotation, entry.quote)
    ]


def _fits(text: str | bytes, mention: Mention, quote: str | None, encoding: str = "", width: int = 1) -> bool:
    """Whether the spans are in the text and cover the quote. In bytes, offsets count `width` at a time."""
    length = 0
    for start, end in mention.spans:
        if not 0 <= start < end <= len(text) // width:
            return False
        length += end - start
    if quote is None:
        return True
    if length > 4 * len(quote) + 100:  # Copying out huge spans with short quotes could take minutes.
        return False
    pieces = [text[start * width : end * width] for start, end in mention.spans]
    covered = " ".join([p if isinstance(p, str) else p.decode(encoding, "replace") for p in pieces])
    # A quote has spaces for line breaks, and an editor may have added or trimmed spaces at its end.
    return covered == quote or _WHITESPACE.sub(" ", covered).rstrip() == _WHITESPACE.sub(" ", quote).rstrip()


def _explain(text: str, encoded: dict[str, bytes], mention: Mention, quote: str | None) -> tuple[str, str]:
    """The cause and the remedy for a mention that does not fit."""
    for unit, data in encoded.items():
        if quote and _fits(data, mention, quote, *_OTHER_UNITS[unit]):
            return (
                f"the offsets of {mention.id} count {unit}",
                "count characters (Unicode code points) instead",
            )
    for start, end in mention.spans:
        if start >= end:
            return f"{mention.id} has the empty span {start} {end}", "end it just past its last character"
        if start < 0 or end > len(text):
            return f"{mention.id} spans {start} {end}, outside the text's {len(text)} characters", _RESTORE
    covered = excerpt(" ".join(text[start : min(end, start + 100)] for start, end in mention.spans[:30]))
    if not quote:
        return f"{mention.id} quotes no text", f"add the text that it covers, {covered}"
    return f"{mention.id} quotes {excerpt(quote)} but the text there is {covered}", _RESTORE
