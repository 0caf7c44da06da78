"""Finds the line breaks that only wrap a paragraph, as MEDLINE, e-mail and PDF files have them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from bioevent.text.english import FUNCTION_WORDS, OPENER, SMALL_WORD, word_set

# Text whose lines visibly break sentences counts as wrapped at any width above this.
MIN_WIDTH = 20
# Without such evidence, only at a usual width.
USUAL_WIDTHS = range(50, 133)
# Lines set in a proportional font differ in their number of characters.
WIDTH_TOLERANCE = 0.15

BULLET = re.compile(r"[•◦▪‣●]|[-*–]\s")
BROKEN_WORD = re.compile(r"\b([A-Za-z][a-z]+)[-‐][ \t]*(?:\r\n?|\n)[ \t]*(?!(?:and|or|to)\b)([a-z]{2,})\b")
CONJUNCTION = re.compile(r"(?:and|or|to)\s")
# "in-" and "dependent" make one word, whereas "dose-" and "dependent" keep their hyphen.
PREFIXES = word_set("in un de re dis over under inter intra trans auto hyper hypo sub pre pro")
COMPOUND_STARTS = word_set(
    "alpha beta gamma anti non self well wild cross dose time cell gene high low long short full half single "
    "double one two three"
)
COMPOUND_ENDS = word_set(
    "alpha beta gamma kappa activated associated based binding bound cell containing coupled deficient "
    "dependent derived directed driven expressing fold free independent induced inducible inducing infected "
    "like linked mediated negative null positive producing regulated related resistant responsive sensitive "
    "specific stimulated tagged terminal transfected treated type"
)


class Break(NamedTuple):
    """The white space from `start` to `end`, which lies between `line` and the `following` line."""

    start: int
    end: int
    line: str
    following: str

    @property
    def is_unfinished(self) -> bool:
        """The line cannot be the end of a sentence or of a heading."""
        return self.line[-1] in ",-‐\xad" or self.line.rsplit(maxsplit=1)[-1] in FUNCTION_WORDS

    @property
    def needed_width(self) -> int:
        """How long the line would be with the next word on it."""
        return len(self.line) + 1 + len(self.following.split(maxsplit=1)[0])


def find_wraps(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each break that wraps a line, and what to read in its place."""
    breaks = list(_breaks(text))
    width = _width(breaks)
    hyphens = _hyphens_inside_words(text) if any(gap.line[-1] in "-‐" for gap in breaks) else set()
    for gap in breaks:
        if gap.line[-1] == "\xad" or gap.start - 1 in hyphens:
            yield gap.start - 1, gap.end, ""
        elif gap.line[-1] in "-‐" and gap.line[-2:-1].strip() and not CONJUNCTION.match(gap.following):
            yield gap.start, gap.end, ""
        elif gap.is_unfinished or (width and _is_wrapped(gap, width)):
            yield gap.start, gap.end, " "


def _breaks(text: str) -> Iterator[Break]:
    """A blank line or a bullet is never a wrap."""
    start = 0
    for line, following in pairwise(text.splitlines(keepends=True)):
        before, after = line.rstrip(), following.lstrip()
        if before and after and not BULLET.match(after):
            yield Break(start + len(before), start + len(line) + len(following) - len(after), before, after)
        start += len(line)


def _width(breaks: Sequence[Break]) -> int | None:
    """The length of a full line, or None if the text is not wrapped."""
    cut = [
        gap
        for gap in breaks
        if gap.needed_width > MIN_WIDTH
        and (gap.is_unfinished or (not _has_stop(gap.line) and SMALL_WORD.match(gap.following)))
    ]
    if 4 * len(cut) >= len(breaks) > 0:
        width = median_high(len(gap.line) for gap in cut)
        # The short items of a list may start with small letters too.
        is_prose = width >= USUAL_WIDTHS.start or any(gap.is_unfinished or ". " in gap.line for gap in cut)
        return width if is_prose else None
    # A sentence or two may happen to break only before names. A list would not end in a full stop.
    if breaks and _has_stop(breaks[-1].following):
        longest = max(max(len(gap.line), len(gap.following.rstrip())) for gap in breaks)
        if longest in USUAL_WIDTHS and all(gap.needed_width > longest for gap in breaks):
            return longest
    return None


def _has_stop(line: str) -> bool:
    return line.rstrip().rstrip(")]\"'”’").endswith((".", "!", "?"))


def _is_wrapped(gap: Break, width: int) -> bool:
    """The next word did not fit. A heading may fill its line too, but is seldom followed by a name."""
    is_full = gap.needed_width > width * (1 - WIDTH_TOLERANCE) and len(gap.line) < width * 1.2 + 15
    return is_full and (gap.line[-1] in ".:" or not OPENER.match(gap.following))


def _hyphens_inside_words(text: str) -> set[int]:
    """The offsets of the hyphens that a typesetter added, as in "phos-" and "phorylation"."""
    whole = set(re.findall(r"\w{4,}", BROKEN_WORD.sub(" ", text).lower()))

    def is_one_word(left: str, right: str) -> bool:
        if left + right in whole or left in PREFIXES:
            return True
        # After a whole word, a few letters are only an ending: "express-" and "ing".
        is_compound = right in whole or (left in whole and len(right) > 4)
        return not (is_compound or left in COMPOUND_STARTS or right in COMPOUND_ENDS)

    return {word.end(1) for word in BROKEN_WORD.finditer(text) if is_one_word(word[1].lower(), word[2])}
