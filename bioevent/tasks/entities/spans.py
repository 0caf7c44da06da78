"""A document's entities as runs of tokens, in sentences that were split without knowing them."""

from typing import NamedTuple

from bioevent.annotation.document import Document
from bioevent.text.sentence import Sentence
from bioevent.text.tokens import split_sentences


class Run(NamedTuple):
    """The tokens from `first` to `last`, both included."""

    first: int
    last: int

    def overlaps(self, other: "Run") -> bool:
        return self.first <= other.last and other.first <= self.last

    def holds(self, other: "Run") -> bool:
        return self.first <= other.first and other.last <= self.last


class NamedSentence(NamedTuple):
    """A sentence, and the type of each run that is an entity."""

    sentence: Sentence
    types: dict[Run, str]
    # Empty for the target corpus. Others may mark entities differently, so the tagger reads this too.
    corpus: str = ""


def named_sentences(document: Document) -> list[NamedSentence]:
    """An entity that is part of a token, has several pieces or crosses sentences is left out."""
    named = [
        NamedSentence(sentence, {}) for sentence in split_sentences(Document(document.id, document.text))
    ]
    places = [(i, *placed) for i, each in enumerate(named) for placed in enumerate(each.sentence.spans)]
    starts = {span.start: (i, token) for i, token, span in places}
    ends = {span.end: (i, token) for i, token, span in places}
    for entity in document.entities:
        if len(entity.spans) == 1 and entity.start in starts and entity.end in ends:
            (i, first), (j, last) = starts[entity.start], ends[entity.end]
            if i == j:
                named[i].types.setdefault(Run(first, last), entity.type)
    return named
