"""What the words around a name say, where events leave it out or models get it wrong."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from bioevent.annotation.document import Document, Mention, Span
from bioevent.interactions import phrases
from bioevent.interactions.mapping import Mapping
from bioevent.interactions.sites import read_sites
from bioevent.text.prose import NEEDS_EDITS, read_prose
from bioevent.text.tokens import sentence_spans, with_whole_sentences

# How many characters are read on each side of a name.
_WINDOW = 100
_PLAIN = str.maketrans("‐‑‒–—−⁻⁺⁄⁰¹²³⁴⁵⁶⁷⁸⁹", "-------+/0123456789")


def trim_names(document: Document, mapping: Mapping) -> Document:
    """Cuts "siPTEN" and "PTEN-KD" down to "PTEN", so that the name is identified and the mark is read."""
    trimmed = {}
    for mention in filter(mapping.is_entity, document.mentions.values()):
        start, end = mention.spans[0]
        match = end - start < _WINDOW and phrases.MARKED_NAME.fullmatch(
            document.text[start:end].translate(_PLAIN)
        )
        if match and len(mention.spans) == 1 and match["name"] != match[0]:
            trimmed[mention.id] = replace(
                mention, spans=(Span(start + match.start("name"), start + match.end("name")),)
            )
    if not trimmed:
        return document
    return replace(document, annotations=tuple(trimmed.get(a.id, a) for a in document.annotations))


def is_name(mention: Mention) -> bool:
    """False for a predicted mention that is really a residue, such as "Ser473"."""
    return mention.confidence is None or not phrases.RESIDUE_NAME.fullmatch(mention.text)


def completed_name(mention: Mention) -> str | None:
    """For the "3" of "Smad2/3", the name "Smad3". None for any other kind of mention."""
    if ending := phrases.NAME_ENDING.fullmatch(mention.text):
        before = _plain(mention.document.text[max(mention.start - _WINDOW, 0) : mention.start])
        if stem := phrases.STEM_BEFORE.search(before):
            return stem[1] + ending[1]
    return None


def trigger_part(trigger: Mention) -> str | None:
    """The part that a trigger's own word implies, if any."""
    word = trigger.text
    return next((part for part, pattern in phrases.TRIGGERS.items() if pattern.match(word)), None)


class Wording:
    """Answers questions about the words of one document. `names` are the mentions that can interact."""

    def __init__(self, document: Document, names: list[Mention]) -> None:
        self.document, self.names = document, sorted(names, key=_start)

    def sentence(self, *mentions: Mention) -> Span:
        """The sentence, or the sentences, that hold the mentions."""
        spans = [span for mention in mentions for span in mention.spans]
        return with_whole_sentences(Span(min(spans).start, max(span.end for span in spans)), self._sentences)

    def is_lost(self, name: Mention, trigger: Mention) -> bool:
        """Whether what acts in the trigger's event is the loss of the protein: "PTEN knockdown", "siPTEN"."""
        before, after = self._before(name, trigger), self._after(name, trigger)
        if phrases.LOSS_AFTER.match(after):
            return True
        if not phrases.LOSS_BEFORE.search(before) or phrases.HEAD_AFTER.match(after):
            return False
        if 0 <= trigger.start - name.end < _WINDOW and phrases.CLAUSE_AFTER.fullmatch(after):
            return False
        # "After knockdown of A, B rose" is no list.
        return not before.endswith(", ") or bool(phrases.REST_OF_LIST.match(after))

    def manipulated(self, trigger: Mention) -> Iterator[Mention]:
        """The proteins whose loss or overexpression is the trigger's subject or agent."""
        sentence = self.sentence(trigger)
        low, high = max(sentence.start, trigger.start - _WINDOW), min(sentence.end, trigger.end + _WINDOW)
        for name in self.names[
            bisect_left(self.names, low, key=_start) : bisect_left(self.names, high, key=_start)
        ]:
            if name.end <= trigger.start:
                is_beside = phrases.SUBJECT.fullmatch(self._read(name.end, trigger.start))
            elif phrases.NO_AGENT.match(trigger.text):
                break
            else:
                is_beside = phrases.AGENT.fullmatch(self._read(trigger.end, name.start))
            if is_beside and (
                self.is_lost(name, trigger)
                or phrases.GAIN_BEFORE.search(self._before(name))
                or phrases.GAIN_AFTER.match(self._after(name))
            ):
                yield name

    def has_loss_mark(self, name: Mention) -> bool:
        """Whether it is written as "siPTEN" or "PTEN-KD"."""
        return self._is_beside(name, phrases.MARK_BEFORE, phrases.MARK_AFTER)

    def is_antigen(self, name: Mention) -> bool:
        return self._is_beside(name, phrases.ANTIBODY_BEFORE, phrases.ANTIBODY_AFTER)

    def is_independent(self, name: Mention) -> bool:
        """Whether the text says that something happens without it: "IL-4-independent"."""
        return self._has_independence and self._is_beside(
            name, phrases.INDEPENDENT_BEFORE, phrases.INDEPENDENT_AFTER
        )

    def can_deny(self, *mentions: Mention) -> bool:
        """Whether their sentence has a word of denial. "Not only" is none, nor is "but not" another name."""
        words = phrases.NO_DENIAL.sub("", self._read(*self.sentence(*mentions)))
        is_excepted = any(phrases.EXCEPTED_BEFORE.search(self._before(mention)) for mention in mentions)
        return is_excepted or bool(phrases.DENIAL.search(words))

    def has_not_only(self, sentence: Span) -> bool:
        return bool(phrases.NOT_ONLY.search(self._read(*sentence)))

    def denies(self, one: Mention, other: Mention, trigger: Mention | None = None) -> bool:
        """Whether the denial is plain: "A did not bind B", "A binds C but not B"."""
        if not phrases.DENIAL_HINT.search(self.document.text, *self.sentence(one, other)):
            return False
        first, last = sorted((one, other), key=_start)
        return bool(
            (trigger and phrases.DENIED_TRIGGER_BEFORE.search(self._before(trigger)))
            or (
                last.start - first.end < _WINDOW
                and phrases.DENIED_VERB.fullmatch(self._read(first.end, last.start))
            )
            or any(phrases.DENIED_NAME_BEFORE.search(self._before(name)) for name in (first, last))
        )

    def sites(self, site: Mention) -> list[str]:
        """The residues that an annotated site names."""
        before, quoted = self._before(site), _plain(site.text)
        in_context = read_sites(before + quoted + self._after(site), len(before), len(before + quoted))
        return in_context or read_sites(quoted)

    def sites_beside(self, mention: Mention) -> list[str]:
        """The residues next to a substrate or a trigger: "TSC2 at Thr1462", "Ser473 phosphorylation"."""
        matches = (
            phrases.SITE_BEFORE.search(self._before(mention)),
            phrases.SITE_AFTER.match(self._after(mention)),
        )
        return [site for match in matches if match for site in read_sites(match[1])]

    def phosphosites_in(self, sentence: Span) -> list[str]:
        listings = phrases.LOOSE_SITES.findall(self._read(*sentence))
        return [site for listing in listings for site in read_sites(listing) if site[0] in "STY"]

    def _is_beside(self, name: Mention, before: re.Pattern[str], after: re.Pattern[str]) -> bool:
        return bool(after.match(self._after(name)) or before.search(self._before(name)))

    def _before(self, mention: Mention, stop: Mention | None = None) -> str:
        """The words before a mention, back to the start of its sentence or to `stop`."""
        end = mention.start
        start = max(self.sentence(mention).start, end - _WINDOW)
        return self._read(max(start, stop.end) if stop and stop.end <= end else start, end)

    def _after(self, mention: Mention, stop: Mention | None = None) -> str:
        start = mention.end
        end = min(self.sentence(mention).end, start + _WINDOW)
        return self._read(start, min(end, stop.start) if stop and stop.start >= start else end)

    def _read(self, start: int, end: int) -> str:
        return re.sub("\0+", "§", _plain(self._masked[start:end]))

    @cached_property
    def _masked(self) -> str:
        """The text at the same offsets, with NUL for each character of a name."""
        letters = list(self.document.text)
        for start, end in {span for name in self.names for span in name.spans}:
            if end - start < _WINDOW:
                letters[start:end] = "\0" * (end - start)
        return "".join(letters)

    @cached_property
    def _has_independence(self) -> bool:
        """Most texts are spared the closer look."""
        text = self.document.text.lower()
        return any(word in text for word in phrases.INDEPENDENCE_WORDS)

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentence_spans(self.document)


def _start(mention: Mention) -> int:
    return mention.start


def _plain(words: str) -> str:
    """Without markup or line breaks, and with plain hyphens and digits."""
    if not words.isascii():
        words = words.translate(_PLAIN)
    if NEEDS_EDITS.search(words):
        # A raised number is here a residue's, and no citation.
        words = read_prose(re.sub("</?sup>", "", words)).text.translate(_PLAIN)
    return re.sub(r"\s\s+|[^\S ]", " ", words)
