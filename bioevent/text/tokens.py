"""Tokens and sentences.

Rules find them, not Stanza's tokenizer, which knows nothing of the given entities and would take a
quarter of the parser's time. Every punctuation mark is a token, since triggers hide behind hyphens
("TNF-induced"), and every given entity is exactly one token.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import ceil

from bioevent.annotation.document import Document, Mention, Span
from bioevent.limits import MAX_SENTENCE_TOKENS
from bioevent.text.sentence import Sentence

TOKEN = re.compile(r"\w+|[^\s\u200b\ufeff]")
GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau "
    "upsilon phi chi psi omega"
)
# The corpora, and the text that parsers and word vectors learn from, are spelt in ASCII.
IN_ASCII = str.maketrans(
    {chr(ord("α") + i): name for i, name in enumerate(GREEK.split())}
    | {chr(ord("Α") + i): name.capitalize() for i, name in enumerate(GREEK.split())}
    | dict.fromkeys("‐‒–—―−", "-")
    | dict.fromkeys("‘’′", "'")
    | dict.fromkeys("“”", '"')
)
FULL_STOPS = frozenset(".!?")
CLOSERS = frozenset(")]\"'”’")
ABBREVIATION = re.compile(
    r"\b(?:figs?|refs?|eqs?|et al|e\. ?g|i\. ?e|vs|cf|ca|approx|suppl|dr|prof|inc|st|spp?)\.$", re.IGNORECASE
)


def respelt(word: str) -> str:
    """How models read a token: "κB" as "kappaB", and any dash as a hyphen. Offsets are never affected."""
    return word if word.isascii() else unicodedata.normalize("NFKC", word).translate(IN_ASCII)


def split_words(text: str) -> list[str]:
    """Text as word vectors know it: in lower case, and split at punctuation."""
    words = TOKEN.findall(text.lower())
    return words if text.isascii() else ["".join(respelt(word).lower().split()) or "_" for word in words]


def split_tokens(document: Document) -> list[Span]:
    """Nested and overlapping entities share a token. Each piece of a discontinuous entity is one."""
    tokens: list[Span] = []
    position = 0
    for entity in _join_overlapping(span for mention in document.entities for span in mention.spans):
        tokens += (Span(*match.span()) for match in TOKEN.finditer(document.text, position, entity.start))
        tokens.append(entity)
        position = entity.end
    return tokens + [Span(*match.span()) for match in TOKEN.finditer(document.text, position)]


def split_sentences(document: Document, starts: Iterable[int] | None = None) -> list[Sentence]:
    """`starts` are the character offsets at which sentences begin, if they are already known."""
    tokens = split_tokens(document)
    if not tokens:
        return []
    offsets = [token.start for token in tokens]
    words = [" ".join(respelt(document.text[start:end]).split()) or "_" for start, end in tokens]

    def token_at(offset: int) -> int:
        return max(bisect_right(offsets, offset) - 1, 0)

    entities: dict[int, list[Mention]] = defaultdict(list)
    inside_entity: set[int] = set()
    for mention in sorted(document.entities, key=lambda mention: (mention.start, -mention.end, mention.type)):
        last = token_at(mention.end - 1)
        entities[last].append(mention)
        inside_entity.update(range(token_at(mention.start) + 1, last + 1))

    if starts is None:
        firsts = {
            i for i in range(1, len(tokens)) if _starts_sentence(document.text, tokens, i, i in entities)
        }
    else:
        firsts = {token_at(start) for start in starts}
    bounds = sorted(firsts - inside_entity | {0, len(tokens)})
    return [
        Sentence(
            spans=tuple(tokens[first:last]),
            words=tuple(words[first:last]),
            entities=tuple(
                (i - first, mention) for i in range(first, last) for mention in entities.get(i, ())
            ),
        )
        for first, last in pairwise(_split_overlong(bounds))
    ]


def _join_overlapping(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start < joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


def _starts_sentence(text: str, tokens: Sequence[Span], index: int, is_entity: bool) -> bool:
    before, token = tokens[index - 1], tokens[index]
    gap = text[before.end : token.start]
    if not gap:
        return False
    if gap.count("\n") > 1:
        return True
    word, mark = respelt(text[token.start : token.end]), text[before.end - 1]
    if mark in CLOSERS and before.end > 1:
        mark = text[before.end - 2]
    # Names such as "p53", "mRNA" and "c-fos" keep their small letter at the start of a sentence.
    may_open = is_entity or (not (word.isalpha() and word.islower()) and word not in ",;:)]")
    if "\n" in gap:  # A heading ends with its line, but a line wrapped in mid-sentence goes on.
        return mark in FULL_STOPS or (may_open and mark not in ",-")
    return (
        mark in FULL_STOPS and may_open and not ABBREVIATION.search(text, max(before.end - 8, 0), before.end)
    )


def _split_overlong(bounds: Sequence[int]) -> list[int]:
    """Cut what is too long to be a sentence, such as a table, into equal parts."""
    cuts = [0]
    for first, last in pairwise(bounds):
        parts = ceil((last - first) / MAX_SENTENCE_TOKENS)
        cuts += (first + (last - first) * part // parts for part in range(1, parts + 1))
    return cuts
