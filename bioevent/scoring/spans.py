"""Approximate span matching: an answer may lie anywhere within about a word of the gold mention."""

from collections.abc import Callable

from bioevent.annotation.document import Document, Mention, Span

PUNCTUATION = frozenset(".!?,\"'")


class Windows:
    """The gold mentions of one document, widened.

    A span takes one character on each side, then grows until it meets whitespace, punctuation or a
    gold mention. The official tools differ on what is whitespace, and on whether that first step
    may enter a mention.
    """

    def __init__(self, gold: Document, is_space: Callable[[str], bool], enter_mentions: bool) -> None:
        self._text = gold.text
        self._is_space = is_space
        self._enter_mentions = enter_mentions
        self._widened: dict[Span, Span] = {}
        self._occupied = bytearray(len(gold.text))
        for start, end in {span for mention in gold.mentions.values() for span in mention.spans}:
            self._occupied[start:end] = b"\1" * (end - start)

    def around(self, gold: Mention) -> list[Span]:
        """One window for each fragment of the mention."""
        for span in gold.spans:
            if span not in self._widened:
                self._widened[span] = self._widen(span)
        return [self._widened[span] for span in gold.spans]

    def contains(self, answer: Mention, gold: Mention) -> bool:
        """Both ends must be in a window, so an answer can bridge a gap in gold but not sit in it."""
        windows = self.around(gold)
        return any(start <= answer.start < end for start, end in windows) and any(
            start < answer.end <= end for start, end in windows
        )

    def _widen(self, span: Span) -> Span:
        start, end = span
        if self._enter_mentions or self._outside_mentions(start - 1):
            start -= 1
        if self._enter_mentions or self._outside_mentions(end):
            end += 1
        while self._can_grow_over(start - 1):
            start -= 1
        while self._can_grow_over(end):
            end += 1
        return Span(start, end)

    def _outside_mentions(self, position: int) -> bool:
        return 0 <= position < len(self._text) and not self._occupied[position]

    def _can_grow_over(self, position: int) -> bool:
        return self._outside_mentions(position) and not (
            self._text[position] in PUNCTUATION or self._is_space(self._text[position])
        )
