"""Tokens and sentences.

Rules find them, not Stanza's tokenizer, which knows nothing of the given entities and would take a
quarter of the parser's time. Every punctuation mark is a token, since triggers hide behind hyphens
("TNF-induced"), and every given entity stands at exactly one token.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, filterfalse, pairwise, repeat
from math import ceil
from operator import itemgetter

from bioevent.annotation.document import Document, Mention, Span
from bioevent.limits import MAX_SENTENCE_TOKENS
from bioevent.text.boundaries import find_starts
from bioevent.text.english import GREEK
from bioevent.text.prose import Prose, read_prose
from bioevent.text.sentence import Sentence

# The ranges add nothing to \w, but are quicker to test.
TOKEN = re.compile(r"([a-z0-9A-Z\w]++|[^\s\u200b\ufeff])")
# The corpora, and the text that parsers and word vectors learn from, are spelt in ASCII.
IN_ASCII = str.maketrans(
    {chr(ord("α") + i): name for i, name in enumerate(GREEK.split())}
    | {chr(ord("Α") + i): name.capitalize() for i, name in enumerate(GREEK.split())}
    | dict.fromkeys("‐‒–—―−", "-")
    | dict.fromkeys("‘’′", "'")
    | dict.fromkeys("“”", '"')
)
# A given span is a passage, such as a title or a paragraph, if it has more words than these.
MAX_NAME_WORDS = 20
MAX_NAME_WORDS_ACROSS_SENTENCES = 8
MAX_NAME_WORDS_AS_SENTENCE = 3


def respelt(word: str) -> str:
    """How models read a token: "κB" as "kappaB", and any dash as a hyphen. Offsets are never affected."""
    return word if word.isascii() else unicodedata.normalize("NFKC", word).translate(IN_ASCII)


def split_words(text: str) -> list[str]:
    """Text as word vectors know it: in lower case, and split at punctuation."""
    text = read_prose(text).text
    words = TOKEN.findall(text.lower())
    return words if text.isascii() else ["".join(respelt(word).lower().split()) or "_" for word in words]


def split_sentences(document: Document, starts: Iterable[int] | None = None) -> list[Sentence]:
    """`starts` are the character offsets at which sentences begin, if they are already known."""
    return _Splitter(document, starts).sentences()


def sentence_spans(document: Document) -> list[Span]:
    """The span of each sentence of `split_sentences`, at a fraction of its cost."""
    return _Splitter(document).sentence_spans()


def sentence_starts(document: Document) -> list[int]:
    """The offset of each sentence but the first."""
    return [span.start for span in sentence_spans(document)[1:]]


def with_whole_sentences(extent: Span, sentences: Sequence[Span]) -> Span:
    """Widens `extent` to the sentence, or the sentences, that hold it."""
    if not sentences:
        return extent
    first, last = (
        sentences[max(bisect_right(sentences, offset, key=itemgetter(0)) - 1, 0)]
        for offset in (extent.start, extent.end - 1)
    )
    return Span(min(first.start, extent.start), max(last.end, extent.end))


class _Splitter:
    """Splits one document. Offsets are those of the text as given, except where they index `prose`."""

    def __init__(self, document: Document, starts: Iterable[int] | None = None) -> None:
        self.prose = prose = read_prose(document.text)
        self.entities = [(Span(mention.start, mention.end), mention) for mention in document.entities]
        extents = sorted({extent for extent, _ in self.entities})
        if starts is None:
            edges = [prose.within(*extent) for extent in extents]
            found = find_starts(prose.text, {start for start, _ in edges}, {end for _, end in edges})
            starts = (prose.starts[start] for start in found)
        starts = sorted(starts)

        pieces = {span for _, mention in self.entities for span in mention.spans}
        self.passages = {span for span in pieces.union(extents) if _is_passage(span, prose, starts)}
        # The spans that become one token each.
        self.names = _join_overlapping(_innermost(pieces - self.passages, extents))
        unbroken = _join_overlapping([*self.names, *(span for span in extents if span not in self.passages)])
        self.starts = [start for start in starts if not _is_inside(start, unbroken)]
        self.length = len(document.text)

    def sentences(self) -> list[Sentence]:
        spans, words = self._tokens()
        if not spans:
            return []
        token_end = itemgetter(1)
        firsts = {bisect_right(spans, start, key=token_end) for start in self.starts}
        cuts = _split_overlong(sorted(firsts | {0, len(spans)}))
        entities: list[list[tuple[int, Mention]]] = [[] for _ in cuts[1:]]
        for token, mention in self._place_entities(spans, words):
            sentence = bisect_right(cuts, token) - 1
            entities[sentence].append((token - cuts[sentence], mention))
        return [
            Sentence(spans[first:last], words[first:last], tuple(placed))
            for (first, last), placed in zip(pairwise(cuts), entities, strict=True)
        ]

    def sentence_spans(self) -> list[Span]:
        """Makes tokens only where they decide: for markup, overlong sentences and names edged by spaces."""
        text, spans = self.prose.text, []
        if (
            self.prose.is_as_given
            and text.strip()
            and all(text[a:b].strip() == text[a:b] != "" for a, b in self.names)
        ):
            for start, end in pairwise([0, *self.starts, len(text)]):
                sentence = text[start:end]
                if len(sentence) > MAX_SENTENCE_TOKENS:
                    names = bisect_left(self.names, (end,)) - bisect_left(self.names, (start,))
                    if len(TOKEN.findall(sentence)) + 2 * names > MAX_SENTENCE_TOKENS:
                        break
                if not sentence.isspace():
                    spans.append(Span(end - len(sentence.lstrip()), start + len(sentence.rstrip())))
            else:
                return spans
        return [sentence.span for sentence in self.sentences()]

    def _tokens(self) -> tuple[tuple[Span, ...], tuple[str, ...]]:
        prose, position = self.prose, 0
        spans: list[Span] = []
        words: list[str] = []
        for name in [*self.names, None]:
            first, last = prose.within(position, name.start if name else self.length)
            # Gaps and tokens alternate. These loops run in C, unlike those over matches or `Span(...)`.
            parts = TOKEN.split(prose.text[first:last])
            edges = accumulate(map(len, parts), initial=first)
            next(edges)
            offsets = zip(edges, edges, strict=False)
            if prose.is_as_given:
                spans += map(tuple.__new__, repeat(Span), offsets)
            else:
                spans += (Span(prose.starts[start], prose.ends[end - 1]) for start, end in offsets)
            words += parts[1::2]
            if name:
                spans.append(name)
                words.append(_as_word(prose.text[slice(*prose.within(*name))]))
                position = name.end
        if prose.text.isascii():
            return tuple(spans), tuple(words)
        in_ascii = {word: _as_word(word) for word in filterfalse(str.isascii, words)}
        return tuple(spans), tuple(map(in_ascii.get, words, words))

    def _place_entities(self, spans: Sequence[Span], words: Sequence[str]) -> list[tuple[int, Mention]]:
        """In the order of their tokens. At one token, those that it spells come first, the longest first."""
        placed = []
        for extent, mention in self.entities:
            token = max(bisect_left(spans, (extent.end,)) - 1, 0)
            # A passage stays at its full stop, where it hides no word from the model.
            if extent not in self.passages:
                first = max(bisect_left(spans, (extent.start,)), token - 3)
                while token > first and not words[token][0].isalnum() and spans[token] not in mention.spans:
                    token -= 1
            is_wider = extent.start < spans[token].start
            placed.append((token, is_wider, extent.start, -extent.end, mention.type, mention))
        return [(token, mention) for token, *_, mention in sorted(placed, key=lambda place: place[:-1])]


def _as_word(text: str) -> str:
    return " ".join(respelt(text).split()) or "_"


def _is_passage(span: Span, prose: Prose, starts: Sequence[int]) -> bool:
    """`starts` are those of the sentences."""
    start, end = prose.within(*span)
    words = len(prose.text[start : min(end, start + 1000)].split())
    if not MAX_NAME_WORDS_AS_SENTENCE < words <= MAX_NAME_WORDS:
        return words > MAX_NAME_WORDS
    first, following = bisect_right(starts, prose.starts[start]), bisect_left(starts, span.end)
    if first < following and words > MAX_NAME_WORDS_ACROSS_SENTENCES:
        return True
    before = prose.within(starts[first - 1], span.start)[0] if first else 0
    after = prose.within(span.end, starts[following])[1] if following < len(starts) else len(prose.text)
    rest_of_sentence = prose.text[max(before, start - 20) : start] + prose.text[end : min(after, end + 20)]
    return not rest_of_sentence.strip(". \r\n")


def _innermost(spans: Iterable[Span], extents: Sequence[Span]) -> list[Span]:
    """The spans that hold none of the sorted `extents`, other than their equal."""
    earliest_ends = [*accumulate((extent.end for extent in reversed(extents)), min)][::-1]

    def holds_another(span: Span) -> bool:
        first, later = bisect_left(extents, (span.start,)), bisect_right(extents, span)
        return (first < later and extents[first] != span) or (
            later < len(extents) and earliest_ends[later] <= span.end
        )

    return [span for span in spans if not holds_another(span)]


def _join_overlapping(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start < joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


def _is_inside(offset: int, spans: Sequence[Span]) -> bool:
    """`spans` are sorted, and do not overlap."""
    index = bisect_left(spans, (offset,))
    return index > 0 and offset < spans[index - 1].end


def _split_overlong(bounds: Sequence[int]) -> list[int]:
    """Cut what is too long to be a sentence, such as a table, into equal parts."""
    cuts = [0]
    for first, last in pairwise(bounds):
        if last - first > MAX_SENTENCE_TOKENS:
            parts = ceil((last - first) / MAX_SENTENCE_TOKENS)
            cuts += (first + (last - first) * part // parts for part in range(1, parts))
        cuts.append(last)
    return cuts
