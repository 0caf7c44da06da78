"""What a name may stand for, before its document is considered."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from bioevent.identifiers.lexicon import (
    ALIAS,
    CURATED,
    NAME,
    NONCODING_SYMBOL,
    PREVIOUS_SYMBOL,
    SYMBOL,
    Entry,
    Lexicon,
)
from bioevent.identifiers.spelling import key, split_labels, words
from bioevent.identifiers.variants import variants

# No name of the lexicon is longer.
MAX_NAME_CHARACTERS = 200
# Between these ranks the very spelling decides first: "Rho" is FamPlex's RHOA, and not rhodopsin, RHO.
_TIERS = {SYMBOL: CURATED, PREVIOUS_SYMBOL: ALIAS}
# Many proteins have been called "L1", "alpha2" or "VIII".
_LABEL = re.compile(r"(?:alpha|beta|gamma|delta) ?-?[0-9]\W*\w{0,2}\W*|[IVX]+|\W*\w\W*\w?\W*")
_GROUP = re.compile(r"(?:(?<=[A-Z0-9])|(?<=[a-z]{3}[^s\W]))s$|[ -](?:super|sub)?family(?: members?)?$")
_FAMILY_AND_LETTER = re.compile(r"(.{3,}?)[ -]?(alpha|beta|gamma|delta|epsilon|zeta|theta|(?<=[0-9])[A-D])")
_TWO_NAMES = re.compile(r"(p[0-9]{2,3})[ (/-]*([A-Za-z].+?)\)?|([^/]+)/(.+)")
_NAME_AND_LABEL = re.compile(r"(.{8,}?)[ -]([0-9]{1,2}|[A-Za-z]|alpha|beta|gamma|receptor(?:[ -][0-9])?)")
# After a number, an R is a receptor, an L a ligand and a P a pseudogene.
_ISOFORM = re.compile(
    r"(.{2,}?)(?:[ -]?(?:alpha|beta|gamma|delta|[vV][0-9]{1,2})|(?<=[0-9])[A-KM-OQSa-km-oqs])"
)


class Match(NamedTuple):
    # The identifiers that fit the name best. If there is just one, it holds unless the document objects.
    best: frozenset[str] = frozenset()
    # Those too that the document may show to be meant.
    possible: frozenset[str] = frozenset()
    # The form of the name that was found, without its affixes.
    form: str = ""

    @property
    def identifier(self) -> str | None:
        return min(self.best) if len(self.best) == 1 else None

    def among(self, identifiers: Iterable[str]) -> "Match":
        """The match once something has shown that it is one of these."""
        possible = self.possible.intersection(identifiers)
        return Match(self.best & possible or possible, possible, self.form)


@lru_cache(maxsize=1 << 17)
def match_name(name: str, lexicon: Lexicon) -> Match:
    """Tries the surest way first, on every form of the name."""
    if len(name) > MAX_NAME_CHARACTERS or lexicon.is_foreign(name):
        return Match(form=name)
    forms = variants(name)
    for way in _WAYS:
        for form in forms:
            if (match := way(form, lexicon)).possible:
                return match
    return Match(form=forms[-1])


@lru_cache(maxsize=1 << 15)
def vocabulary(identifier: str, lexicon: Lexicon) -> frozenset[str]:
    """The words of all its names."""
    return frozenset(word for name in lexicon.names_of(identifier) for word in words(name))


def is_approved_symbol(match: Match, lexicon: Lexicon) -> bool:
    """Whether the name was found as its identifier's own symbol, and not as an alias."""
    symbol = lexicon.symbol(match.identifier or "")
    return symbol is not None and key(symbol) == key(match.form)


def without_isoform(name: str) -> str | None:
    """What is left of "SERCA2a", "NRG-1 beta" or "FLNBv4" if its end marks an isoform."""
    return isoform[1] if (isoform := _ISOFORM.fullmatch(name)) else None


def _by_spelling(name: str, lexicon: Lexicon) -> Match:
    entries = lexicon.spelt_like(name)
    match = _ranked(name, entries, lexicon)
    ranks = {rank for _, rank, _ in entries}
    is_firm = ranks & {SYMBOL, NONCODING_SYMBOL} or (ranks & {CURATED, NAME} and len(match.possible) == 1)
    return match._replace(best=frozenset()) if not is_firm and _LABEL.fullmatch(name) else match


def _by_words(name: str, lexicon: Lexicon) -> Match:
    """The same words in another order: "type II collagen alpha 1"."""
    _, labels = split_labels(own := words(name))
    same = [entry for others, entry in lexicon.worded_like(name) if _in_order(others) == _in_order(labels)]
    return _ranked(name, same if len(own) > 1 else [], lexicon)


def _as_group(name: str, lexicon: Lexicon) -> Match:
    """A plural, or a name with "family", can only be a family: "Bcl-2 family" is not BCL2."""
    if not _GROUP.search(name):
        return Match()
    singular = _GROUP.sub("", name)
    match = _by_spelling(singular, lexicon)
    return match.among(id for id in match.possible if id.startswith("FPLX:"))


def _as_member(name: str, lexicon: Lexicon) -> Match:
    """A family and the letter that ends a member's symbol: "PKC zeta" is PRKCZ."""
    if not (parts := _FAMILY_AND_LETTER.fullmatch(name)):
        return Match()
    family, letter = _by_spelling(parts[1], lexicon).identifier or "", key(parts[2])
    members = frozenset(id for id in lexicon.genes(family) if key(lexicon.symbol(id) or "").endswith(letter))
    return Match(members, members, name)


def _as_two_names(name: str, lexicon: Lexicon) -> Match:
    """Two names of one gene: "p57Kip2" or "PD-L1/CD274"."""
    if not (names := _TWO_NAMES.fullmatch(name)):
        return Match()
    parts = [part for part in names.groups() if part]
    first, second = (
        match if (match := _by_spelling(part, lexicon)).possible else _as_two_names(part, lexicon)
        for part in parts
    )
    return first.among(second.possible)._replace(form=name)


def _with_description(name: str, lexicon: Lexicon) -> Match:
    """A symbol with words from the gene's own names: "CB1 receptor", but not "insulin receptor"."""
    (first, _, after), (before, _, last) = name.partition(" "), name.rpartition(" ")
    for symbol, rest in ((first, after), (last, before)):
        description = set(words(rest))
        if not symbol.islower() and any(len(word) > 2 for word in description):
            match = _by_spelling(symbol, lexicon)
            if fitting := [id for id in match.possible if description <= vocabulary(id, lexicon)]:
                return match.among(fitting)
    return Match()


def _with_symbol(name: str, lexicon: Lexicon) -> Match:
    """A spelt-out name with a letter or number after it: "tumor necrosis factor alpha" is "TNF alpha"."""
    if (parts := _NAME_AND_LABEL.fullmatch(name)) and (id := _by_spelling(parts[1], lexicon).identifier):
        for form in variants(f"{lexicon.symbol(id)} {parts[2]}") if id.startswith("HGNC:") else ():
            if (match := _by_spelling(form, lexicon)).possible:
                return match._replace(form=name)
    return Match()


def _without_number(name: str, lexicon: Lexicon) -> Match:
    """A name that lacks its number: "ornithine decarboxylase" for "ornithine decarboxylase 1"."""
    wording, labels = split_labels(words(name))
    # Short words are symbols, and "protein kinase" would lose its first word.
    if len(wording) < 7:
        return Match()
    found = [
        (others, id) for others, (_, _, id) in lexicon.worded_like(name) if others[: len(labels)] == labels
    ]
    possible = frozenset(id for _, id in found)
    is_first = all(others[len(labels) :] == ["1"] for others, _ in found)
    return Match(possible if is_first else frozenset(), possible, name)


def _as_isoform(name: str, lexicon: Lexicon) -> Match:
    """Only after a numbered symbol, since "PKC alpha" and its like are genes of their own."""
    gene = without_isoform(name)
    if not gene or len(key(gene)) < 4 or not gene[-1].isdigit():
        return Match()
    match = _by_spelling(gene, lexicon)
    return Match() if any(id.startswith("FPLX:") for id in match.possible) else match


# From the surest to the least sure.
_WAYS = [
    _by_spelling,
    _by_words,
    _as_group,
    _as_member,
    _as_two_names,
    _with_description,
    _with_symbol,
    _without_number,
    _as_isoform,
]


def _in_order(labels: Sequence[str]) -> list[str]:
    """Letters may stand anywhere, but "family 1 member 2" is not "family 2 member 1"."""
    return sorted(labels, key=lambda label: "" if label.isdigit() else label)


def _ranked(name: str, entries: Sequence[Entry], lexicon: Lexicon) -> Match:
    def order(entry: Entry) -> tuple[int, bool, int]:
        spelling, rank, _ = entry
        return _TIERS.get(rank, rank), spelling != name, rank

    first = min(map(order, entries), default=None)
    best = frozenset(entry[2] for entry in entries if order(entry) == first)
    # If the name fits a gene as well as its family, the gene says more.
    best = best.difference(*map(lexicon.families, best))
    return Match(best, frozenset(id for _, _, id in entries), name)
