"""A text without its line wrapping, markup and invisible characters, and the way back to its offsets."""

import html
import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html.entities import html5

from bioevent.annotation.document import Mention
from bioevent.text.english import word_set
from bioevent.text.lines import find_wraps

# A start, an end, and what to read in place of the text between them.
Edit = tuple[int, int, str]

# Some sources escape their text twice.
CHARACTER_REFERENCE = re.compile(r"&(?:amp;)?(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z0-9]{2,31};)")
# Soft hyphens, zero-width spaces and joiners, marks of direction, variation selectors and byte-order marks.
INVISIBLE = r"\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
ACCENTS = r"\u0300-\u036f"
RAISED = "⁰¹²³⁴-⁹"
APOSTROPHES = "'’‘ʼ′´`"
# Most texts have none of these, and one search then saves several.
NEEDS_EDITS = re.compile(
    f"[&<{INVISIBLE}{ACCENTS}{RAISED}{APOSTROPHES}](?<![^nN][{APOSTROPHES}])(?!(?<=<) ?[0-9])"
)

RAISED_NUMBERS = re.compile(
    r"(?:<sup>\d{1,3}(?:[,–-] ?\d{1,3}){0,20}</sup>"
    rf"|[{RAISED}]{{1,3}}(?:[,˒⁻–-][{RAISED}]{{1,3}}){{0,20}})(?![\w⁺⁻+])"
)
# A raised number belongs to a unit, an element or an amino acid before it: "cm²", "Ser⁴⁷³".
CITING_WORD = re.compile(r"\w{3}(?<!\b[A-Z][a-z]{2})$")
# Attributes need their "=", so that "a <b and c> d" is no tag.
TAG = re.compile(
    r"""<(?:/?(?: (?=su[bp]>))?(?P<prefix>\w+:)?(?P<name>[A-Za-z][\w-]*)"""
    r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>=]++))*+\s*/?|!--[^<>]*--)>"""
)
INLINE_TAGS = word_set(
    "a abbr b big bold cite code em ext-link font i img inf ins italic mark monospace named-content s sc scp "
    "small span strong styled-content sub sup tt u underline wbr xref"
)
BLOCK_TAGS = word_set(
    "abstract abstracttext article blockquote body caption dd div dl dt figcaption figure h1 h2 h3 h4 h5 h6 "
    "head hr html label li list list-item ol p pre sec section table tbody td th thead title tr ul"
)
TAG_READINGS = dict.fromkeys(INLINE_TAGS, "") | dict.fromkeys(BLOCK_TAGS, "\n\n") | {"br": "\n"}
CONTRACTION = re.compile(rf"[{APOSTROPHES}](?<=[A-Za-z][nN].)[tT]\b")


@dataclass(frozen=True)
class Prose:
    """`text[i]` stands for the characters from `starts[i]` to `ends[i]` of the text as given."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @property
    def is_as_given(self) -> bool:
        return isinstance(self.starts, range)

    def within(self, start: int, end: int) -> tuple[int, int]:
        """Where in `text` the given text from `start` to `end` is."""
        if self.is_as_given:
            return start, end
        return bisect_left(self.starts, start), bisect_right(self.ends, end)

    def edited(self, edits: Iterable[Edit]) -> "Prose":
        pieces: list[str] = []
        starts, ends, position = array("l"), array("l"), 0
        for start, end, reading in edits:
            pieces += (self.text[position:start], reading)
            starts.extend(self.starts[position:start])
            ends.extend(self.ends[position:start])
            for _ in reading:
                starts.append(self.starts[start])
                ends.append(self.ends[end - 1])
            position = end
        if not pieces:
            return self
        starts.extend(self.starts[position:])
        ends.extend(self.ends[position:])
        return Prose("".join(pieces) + self.text[position:], starts, ends)


def read_prose(text: str) -> Prose:
    """The order matters: lines are measured as given, and "&lt;i&gt;" or "&shy;" is decoded, then removed."""
    prose = Prose(text, range(len(text)), range(1, len(text) + 1))
    prose = prose.edited(find_wraps(text))
    if NEEDS_EDITS.search(text):
        for find in (_character_references, _invisibles, _accents, _raised_citations, _tags, _contractions):
            prose = prose.edited(find(prose.text))
    return prose


def _character_references(text: str) -> Iterator[Edit]:
    for match in CHARACTER_REFERENCE.finditer(text):
        if match[1][0] == "#" or match[1] in html5:
            yield *match.span(), html.unescape(f"&{match[1]}")[:1]
        elif match[0].startswith("&amp;"):
            yield match.start(), match.start(1), "&"


def _invisibles(text: str) -> Iterator[Edit]:
    if not text.isascii():
        yield from ((*match.span(), "") for match in re.finditer(f"[{INVISIBLE}]+", text))


def _accents(text: str) -> Iterator[Edit]:
    """An accent that is a character of its own would split its word."""
    if not text.isascii():
        for match in re.finditer(rf"[{ACCENTS}](?<=\w.)[{ACCENTS}]*", text):
            start = match.start() - 1
            yield start, match.end(), unicodedata.normalize("NFC", text[start : start + 2])[0]


def _raised_citations(text: str) -> Iterator[Edit]:
    """One after punctuation is left out. One after a word may be something else, so it is only set apart."""
    for match in RAISED_NUMBERS.finditer(text):
        start = match.start()
        before = TAG.sub("", text[max(start - 20, 0) : start])
        if before.rstrip(")\"'”’").endswith((".", ",", ";", ":", "?", "!")):
            yield *match.span(), ""
        elif CITING_WORD.search(before):
            yield start, start, " "


def _tags(text: str) -> Iterator[Edit]:
    """Only known names count, since genetics writes "Cav1<tm1Mls>". Comments and MathML vanish too."""
    for match in TAG.finditer(text):
        name = (match["name"] or "").lower()
        if name in TAG_READINGS or match["prefix"] or not name:
            yield *match.span(), TAG_READINGS.get(name, "")


def _contractions(text: str) -> Iterator[Edit]:
    """The corpora are formal, so models know "does not", "will not" and "cannot", but hardly "n't"."""
    for match in CONTRACTION.finditer(text):
        start, end = match.start() - 1, match.end()
        verb = text[max(start - 2, 0) : start]
        if verb.lower() == "ca":
            yield start + 1, end, "not"
            continue
        if verb.lower() == "wo":
            yield start - 1, start, "ill"
        yield start, end, " not"


def plain_name(mention: Mention) -> str:
    """As the text has it, but without markup or line breaks."""
    name = mention.text
    return " ".join((read_prose(name).text if NEEDS_EDITS.search(name) else name).split()) or name
