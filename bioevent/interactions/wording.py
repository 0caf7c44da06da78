"""What the words around a name say, where events leave it out or models get it wrong.

In the patterns, § stands for any other entity's name.
"""

import re
from bisect import bisect_right
from dataclasses import replace
from functools import cached_property

from bioevent.annotation.document import Document, Mention, Span
from bioevent.interactions.mapping import Mapping
from bioevent.interactions.sites import SITE_LIST, read_sites
from bioevent.text.prose import NEEDS_EDITS, read_prose
from bioevent.text.tokens import sentence_spans

# How many characters are read on each side of a name.
_WINDOW = 100
_DASHES = str.maketrans("‐‑‒–—−⁻⁺⁄⁰¹²³⁴⁵⁶⁷⁸⁹", "-------+/0123456789")


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_AND = r"(?:,? (?:and|or|and/or|nor|but not) |, |/)"
_NAMES_BEFORE = rf"(?:§(?: \(§\))?-?{_AND})*(?:§ \()?"
_REST_OF_LIST = r"(?:-?, §)*-?,? (?:and|or|and/or|nor) §"
_NAMES_AFTER = rf"(?:\)| \(§\))?(?:-?/§)*(?:{_REST_OF_LIST})?"
_ADJECTIVES = r"(?:(?:the|an?|both|either|endogenous|functional|human|mouse|murine|cellular|\S+-specific) )*"
_RNA = r"(?:(?:si|sh|sg|ds)-?RNAs?|RNAi|(?:small|short) (?:interfering|hairpin) RNAs?|antisense|morpholinos?)"
_KNOCKOUT = rf"(?:knock(?:ed)?[- ]?(?:down|out)s?|(?-i:c?KO|KD)|null|deficient|{_RNA})"
_LOSS = (
    rf"(?:{_KNOCKOUT}|loss(?:[- ]of[- ]function)?|deficiency|(?:haplo)?insufficiency|depletion|deletion|ablation"
    r"|silencing|inhibition|inhibitors?|inactivation|suppression|repression|down-?regulation|disruption"
    r"|blockade|blockage|blockers?|antagonis(?:ts?|m)|neutrali[sz]ation|degradation)"
)
_GENOTYPE = r" ?\(?(?:[-+] ?/ ?-|Δ/Δ)\)?"
_DOMINANT_NEGATIVE = r"(?:dominant[- ](?:negative|interfering)|(?:kinase|catalytically)[- ](?:dead|inactive))"
_ANTIBODY = r"(?:antibod(?:y|ies)|m?Abs?)"
_LOSS_BEFORE = _pattern(
    rf"\b(?:(?:{_LOSS}|absence|lack|removal|elimination|reduction|knocking[- ](?:down|out))s? (?:of|in(?= §|\s*$))"
    rf"|(?:reduced|decreased|low|lower)(?: (?:levels?|expression|activity) of)?"
    rf"|{_RNA}(?: \S+)?? (?:against|targeting|to|for)|{_RNA}|(?:deficient|null) (?:in|for)|lacking|devoid of"
    r"|knock(?:ing|ed)?[- ]?(?:down|out)|silencing|deplet(?:ing|ed of)|deleting|ablating|inhibiting|blocking"
    r"|inactivating|suppressing|down-?regulating|neutrali[sz]ing"
    rf"|(?:blocking|neutrali[sz]ing) {_ANTIBODY} (?:against|to)"
    rf"|{_DOMINANT_NEGATIVE}(?: (?:mutants?|forms?|versions?))?(?: of)?)[ -]{_ADJECTIVES}(?:anti-)?{_NAMES_BEFORE}$"
    r"|\b(?-i:(?:si|sh|sg|dn|DN)[-_ ]?)$"
)
_LOSS_AFTER = _pattern(
    rf"{_NAMES_AFTER}(?:{_GENOTYPE}|(?:[- ](?:gene|protein|kinase|specific|selective|targeting|conditional|double))*"
    rf"[-_ (]?(?:{_LOSS}|depleted|silenced|deleted|{_DOMINANT_NEGATIVE}|(?:blocking|neutrali[sz]ing) {_ANTIBODY})"
    r"\b(?! of\b))"
)
# The loss is then that of something else, as in "inhibition of TNF-induced CD86" and "loss of TNF binding".
_HEAD_FOLLOWS = _pattern(
    rf"{_NAMES_AFTER}(?:-(?:$|[ ,]|\w+(?:ed|ent|ive|ible|ing)\b)| (?:binding|substrates?|targets?|degradation|\w+(?:yl|in)ation|\w+ion of)\b)"
)
# The trigger is in a clause about the protein itself: "loss of PTEN, which inhibits AKT1".
_CLAUSE_FOLLOWS = _pattern(r"(?:,| \()? ?(?:which|that)\b[^,)]*|(?:, | \()(?:an?|the) [^,)]*")
# An antibody may block its antigen or, like anti-CD3, stimulate it.
_ANTIBODY_BEFORE = _pattern(rf"\b(?:anti-? ?|{_ANTIBODY} (?:against|to) ){_NAMES_BEFORE}$")
_ANTIBODY_AFTER = _pattern(rf"[- ](?:monoclonal )?{_ANTIBODY}\b")
# What a tagger may take into a name. "Inhibitor" is not among them, since it ends many real names.
_MARKED_NAME = re.compile(
    r"(?:(?:si|sh|sg|dn)(?:RNA[-_ ]|[-_ ]|(?=[A-Z]))(?!RNA)|DN-)?(?P<name>.{2,}?)"
    rf"(?:{_GENOTYPE}|(?i:[-_ ](?:{_KNOCKOUT}|(?:in)?dependent)))?",
    re.DOTALL,
)

_INDEPENDENT_BEFORE = _pattern(
    rf"\b(?:independent(?:ly)?|regardless|irrespective) (?:of|from) {_ADJECTIVES}{_NAMES_BEFORE}$"
)
_INDEPENDENT_AFTER = _pattern(rf"{_NAMES_AFTER}(?:-| - | )(?:independent|insensitive)\b(?! of\b)")

_NOT_ONLY = _pattern(r"\bnot (?:only|just|merely|simply|solely)\b")
_BUT_NOT = r"\b(?:but|and) not (?:(?:to|with|by|of|that of) )?"
# A model marks all the events of a trigger alike, but "binds A but not B" denies only the second.
_NO_DENIAL = _pattern(rf"{_NOT_ONLY.pattern}|{_BUT_NOT}§")
_DENIAL = _pattern(
    r"\b(?:not?|non\w*|neither|nor|never|cannot|without|fail\w*|un(?!der|ti|iq|iv)\w+|inab\w+|incapable|ineffect\w+"
    r"|independen\w+|insensitive|insufficient|dispensable|lack\w*|absen\w+|los[st]\w*|little|hardly|barely"
    r"|minimal\w*|negligibl\w+|marginal\w*|poor\w*|normal\w*|similar\w*|same|comparable|except\w*|rather|instead"
    r"|resistant|refractory|defect\w*|deficien\w+|negative|irrespective|regardless|despite|intact)\b"
)
_DENIED_VERB = (
    r"\b(?:not|cannot|never|neither|fail(?:s|ed)? to|(?:unable|not able|not sufficient) to|incapable of)"
    r"(?: be)?(?: (?!only|merely|simply|solely)\w+ly)? "
)
_DENIED_TRIGGER = _pattern(rf"{_DENIED_VERB}$")
_DENIED_BETWEEN = _pattern(
    rf"(?: \w+)? ?{_DENIED_VERB}(?!only|just|merely|simply|solely)\w+(?: (?:to|with|by))? "
)
_DENIED_NAME = _pattern(rf"{_BUT_NOT}(?:(?:§, )*§,? (?:or|and|nor) )?$")

_SITE_AFTER = re.compile(
    r"(?: \([^()]*\))??(?:(?: (?:in vitro|in vivo|\w+ly))? (?:at|on|of) (?:(?!and |but |by )[A-Za-z-]+,? ){0,4}?"
    rf"| residues? |[- ]|)\(?({SITE_LIST})"
)
_SITE_BEFORE = re.compile(rf"({SITE_LIST})(?: residues?)? (?:(?:of|in|on) (?:the )?)?$")


def trim_names(document: Document, mapping: Mapping) -> Document:
    """Cuts "siPTEN" and "PTEN-KD" down to "PTEN", so that the name is identified and the mark is read."""
    trimmed = {}
    for mention in (m for m in document.mentions.values() if mapping.is_entity(m)):
        match = _MARKED_NAME.fullmatch(document.text, *mention.spans[0])
        if match and len(mention.spans) == 1 and match.span("name") != match.span():
            trimmed[mention.id] = replace(mention, spans=(Span(*match.span("name")),))
    if not trimmed:
        return document
    return replace(document, annotations=tuple(trimmed.get(a.id, a) for a in document.annotations))


def plain_name(mention: Mention) -> str:
    """As the text has it, but without markup or line breaks."""
    name = mention.text
    return " ".join((read_prose(name).text if NEEDS_EDITS.search(name) else name).split()) or name


class Wording:
    """Answers questions about the words of one document. `names` are the mentions that can interact."""

    def __init__(self, document: Document, names: list[Mention]) -> None:
        self.document, self.names = document, names

    def sentence(self, *mentions: Mention) -> Span:
        """The sentence, or the sentences, that hold the mentions."""
        start, end = min(m.start for m in mentions), max(m.end for m in mentions)
        first, last = (self._sentences[max(bisect_right(self._starts, at) - 1, 0)] for at in (start, end - 1))
        return Span(min(first.start, start), max(last.end, end))

    def is_lost(self, name: Mention, trigger: Mention) -> bool:
        """Whether what acts in the trigger's event is the loss of the protein: "PTEN knockdown", "siPTEN"."""
        before, after = self._before(name, trigger), self._after(name, trigger)
        if _LOSS_AFTER.match(after):
            return True
        is_in_clause = 0 <= trigger.start - name.end < _WINDOW and _CLAUSE_FOLLOWS.fullmatch(after)
        # "After knockdown of A, B rose" is no list.
        is_new_subject = before.endswith(", ") and not re.match(_REST_OF_LIST, after)
        return bool(_LOSS_BEFORE.search(before)) and not (
            _HEAD_FOLLOWS.match(after) or is_in_clause or is_new_subject
        )

    def is_antigen(self, name: Mention) -> bool:
        return bool(_ANTIBODY_AFTER.match(self._after(name)) or _ANTIBODY_BEFORE.search(self._before(name)))

    def is_independent(self, name: Mention) -> bool:
        """Whether the text says that something happens without it: "IL-4-independent"."""
        return self._has_independence and bool(
            _INDEPENDENT_AFTER.match(self._after(name)) or _INDEPENDENT_BEFORE.search(self._before(name))
        )

    def can_deny(self, *mentions: Mention) -> bool:
        """Whether their sentence has a word of denial. "Not only" is none."""
        return bool(_DENIAL.search(_NO_DENIAL.sub("", self._read(*self.sentence(*mentions)))))

    def has_not_only(self, *mentions: Mention) -> bool:
        return bool(_NOT_ONLY.search(self._read(*self.sentence(*mentions))))

    def denies(self, one: Mention, other: Mention, trigger: Mention | None = None) -> bool:
        """Whether the denial is plain: "A did not bind B", "A binds C but not B"."""
        first, last = sorted((one, other), key=lambda mention: mention.start)
        if trigger and _DENIED_TRIGGER.search(self._before(trigger)):
            return True
        if last.start - first.end < _WINDOW and _DENIED_BETWEEN.fullmatch(self._read(first.end, last.start)):
            return True
        return any(_DENIED_NAME.search(self._before(name)) for name in (first, last))

    def sites(self, site: Mention) -> list[str]:
        """The residues that an annotated site names."""
        before, quoted = self._before(site), self._read(site.start, site.end, self.document.text)
        return read_sites(
            before + quoted + self._after(site), len(before), len(before + quoted)
        ) or read_sites(quoted)

    def sites_beside(self, *mentions: Mention) -> list[str]:
        """The residues next to a substrate or a trigger: "TSC2 at Thr1462", "Ser473 phosphorylation"."""
        sites = []
        for mention in mentions:
            for match in (
                _SITE_BEFORE.search(self._before(mention)),
                _SITE_AFTER.match(self._after(mention)),
            ):
                sites += read_sites(match[1]) if match else []
        return sites

    def _before(self, mention: Mention, stop: Mention | None = None) -> str:
        """The words before a mention, back to the start of its sentence or to `stop`."""
        start = max(self.sentence(mention).start, mention.start - _WINDOW)
        return self._read(
            max(start, stop.end) if stop and stop.end <= mention.start else start, mention.start
        )

    def _after(self, mention: Mention, stop: Mention | None = None) -> str:
        end = min(self.sentence(mention).end, mention.end + _WINDOW)
        return self._read(mention.end, min(end, stop.start) if stop and stop.start >= mention.end else end)

    def _read(self, start: int, end: int, text: str | None = None) -> str:
        """Without markup or line breaks, and with plain hyphens."""
        words = (text or self._masked)[start:end]
        if not words.isascii():
            words = words.translate(_DASHES)
        if NEEDS_EDITS.search(words):
            words = read_prose(re.sub("</?sup>", "", words)).text.translate(_DASHES)
        return re.sub(r"\s+", " ", re.sub("\0+", "§", words))

    @cached_property
    def _masked(self) -> str:
        """The text at the same offsets, with NUL for each character of a name."""
        letters = list(self.document.text)
        for start, end in {
            span for name in self.names for span in name.spans if span.end - span.start < _WINDOW
        }:
            letters[start:end] = "\0" * (end - start)
        return "".join(letters)

    @cached_property
    def _has_independence(self) -> bool:
        text = self.document.text.lower()
        return any(word in text for word in ("independent", "insensitive", "regardless", "irrespective"))

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentence_spans(self.document) or [Span(0, len(self.document.text))]

    @cached_property
    def _starts(self) -> list[int]:
        return [sentence.start for sentence in self._sentences]
