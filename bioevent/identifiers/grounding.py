"""Gives the gene mentions of a document their identifiers."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from bioevent.annotation.document import Document, Mention, Normalization
from bioevent.identifiers.abbreviations import find_abbreviations, is_acronym
from bioevent.identifiers.definitions import match_definition
from bioevent.identifiers.lexicon import Lexicon
from bioevent.identifiers.matching import (
    MAX_NAME_CHARACTERS,
    Match,
    is_approved_symbol,
    match_name,
    without_isoform,
)
from bioevent.identifiers.references import is_of_gene, read_reference
from bioevent.identifiers.spelling import key, words
from bioevent.text.english import word_set
from bioevent.text.prose import read_prose
from bioevent.text.tokens import respelt

# What corpora and taggers call genes, their products, families and complexes.
GENE_TYPES = word_set(
    "Protein Gene Gene_or_gene_product GeneOrGeneProduct FamilyName Family Protein_family Complex "
    "Protein_complex"
)
_BEFORE_GENE = re.compile(r"\(([^()]{2,12})\) (?:gene|protein)\b")
_FIRST_WORD = re.compile(r"[A-Za-z]+[0-9]*(?=[ -])")
# Between two names of one gene.
_BRACKET = re.compile(r"(?:\s(?:gene|protein))?\s\(")
_ALSO_CALLED = re.compile(
    r"(?:\s(?:gene|protein))?,?\s\(?(?:(?:also|previously|formerly|which|that)\s)?"
    r"(?:known\sas|called|termed|named|designated|encod(?:es|ing|ed\sby)|cod(?:es|ing)\sfor)\s(?:the\s)?"
)

# The match of each name in a document.
Matches = dict[str, Match]


def identify(document: Document, lexicon: Lexicon, types: Collection[str] = GENE_TYPES) -> dict[str, str]:
    """From a mention's id to "HGNC:11998" or "FPLX:ERK". An ambiguous or unknown name is left out.

    An identifier that the input gives comes first. It may be of another database, as "NCBIGene:22059" for a
    mouse gene is. Names are looked up only for mentions of these `types`, in upper or lower case.
    """
    wanted = {type.lower() for type in types}
    links = document.select(Normalization)
    linked = {link.target for link in links if is_of_gene(link.reference)}
    mentions = [m for m in document.mentions.values() if m.type.lower() in wanted or m.id in linked]
    if not mentions:
        return {}
    names = {mention.id: _plain_name(mention.text) for mention in mentions}
    given = _given_identifiers([link for link in links if link.target in names], lexicon)

    matches = _match_names(set(names.values()), _plain_text(document.text), lexicon)
    _follow_input(matches, names, given)
    _disambiguate_by_other_names(matches, lexicon)
    _share_between_synonyms(matches, [(names[a.id], names[b.id]) for a, b in _synonyms(document, mentions)])
    _relate_unknown_names(matches)

    identifiers = {}
    for id, name in names.items():
        found = matches[name].identifier
        if len(from_input := given.get(id, set())) == 1:
            (found,) = from_input
        # Several are the genes of "ERK1/2", or one gene in several species.
        elif from_input and found and not (found in from_input or found.startswith("FPLX:")):
            found = None
        if found:
            identifiers[id] = found
    return identifiers


def _given_identifiers(links: Sequence[Normalization], lexicon: Lexicon) -> dict[str, set[str]]:
    given: dict[str, set[str]] = {}
    for link in links:
        # In standoff files, the entity's type stands in for a database that the input did not name.
        reference = link.reference.removeprefix(f"{link.document.mentions[link.target].type}:")
        given.setdefault(link.target, set()).update(read_reference(reference, lexicon))
    # Beside these, an identifier of another database is the same gene again.
    for id, identifiers in given.items():
        given[id] = {i for i in identifiers if i.startswith(("HGNC:", "FPLX:", "NCBIGene:"))} or identifiers
    return given


def _match_names(names: Collection[str], text: str, lexicon: Lexicon) -> Matches:
    """By the lexicon, unless the document defines the name."""
    abbreviations = find_abbreviations(text)
    marked, before_gene = "\n".join(names), set(_BEFORE_GENE.findall(text))
    defined: Matches = {}
    for short, long in abbreviations.items():
        match = match_definition(short, long, long in marked or short in before_gene, lexicon)
        defined[_key(short)] = defined[_key(long)] = match
    for short, long in abbreviations.items():
        # Defining "hGR" as the human glucocorticoid receptor also defines "GR".
        if (match := defined[_key(short)]).identifier:
            for name in (short, long):
                defined.setdefault(_key(match_name(name, lexicon).form), match)

    matches = {}
    for name in names:
        match = match_name(name, lexicon)
        definition = defined.get(_key(name)) or defined.get(_key(match.form))
        # A text that defines eGFR as a filtration rate may still speak of EGFR.
        is_symbol = match.form not in abbreviations and match.form == lexicon.symbol(match.identifier or "")
        if definition and (definition.identifier or not is_symbol):
            match = definition
        # "UP III", once UP is uroplakin.
        if not match.possible and (start := _FIRST_WORD.match(name)) and start[0] in abbreviations:
            match = match_name(abbreviations[start[0]] + name[start.end() :], lexicon)
        matches[name] = match
    return matches


def _follow_input(matches: Matches, names: Mapping[str, str], given: Mapping[str, set[str]]) -> None:
    """A name that the input identifies in one place means the same in the others."""
    by_name: dict[str, frozenset[str]] = {}
    for id, identifiers in given.items():
        if len(identifiers) == 1:
            by_name[names[id]] = by_name.get(names[id], frozenset()) | identifiers
    for name, found in by_name.items():
        matches[name] = Match(found, found, name)


def _disambiguate_by_other_names(matches: Matches, lexicon: Lexicon) -> None:
    """Of the genes that share a name, it is the one that the document also calls by another name."""
    likely = {id for match in matches.values() if (id := match.identifier)}
    certain = {id for match in matches.values() if len(match.possible) == 1 and (id := match.identifier)}
    for name, match in matches.items():
        id = match.identifier
        # An approved symbol keeps its gene, and a family does not become one of its members.
        if id and (id in certain or id.startswith("FPLX:") or is_approved_symbol(match, lexicon)):
            continue
        if len(named := match.possible & (certain if id else likely)) == 1:
            matches[name] = match.among(named)


def _synonyms(document: Document, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Neighbours such as "psoriasin (S100A7)" and "NPHS2, which encodes podocin"."""
    text = document.text
    for first, second in pairwise(sorted(mentions, key=lambda mention: mention.spans)):
        gap = text, first.spans[-1].end, second.spans[0].start
        if _ALSO_CALLED.fullmatch(*gap) or (_BRACKET.fullmatch(*gap) and text.startswith(")", second.end)):
            yield first, second


def _share_between_synonyms(matches: Matches, pairs: Sequence[tuple[str, str]]) -> None:
    for pair in pairs:
        for name, other in (pair, pair[::-1]):
            match, id = matches[name], matches[other].identifier
            if id and not match.identifier and (id in match.possible or not match.possible):
                matches[name] = matches[other]


def _relate_unknown_names(matches: Matches) -> None:
    """An unknown name may be an isoform of a gene that the document names, or spell out its symbol."""
    known = {name: match for name, match in sorted(matches.items()) if match.identifier}
    by_key = {_key(name): match for name, match in known.items()}
    symbols: dict[str, list[str]] = {}
    for name in known:
        if len(name) > 2 and " " not in name:
            symbols.setdefault(name[0].lower(), []).append(name)
    for name, match in matches.items():
        if match.possible or len(name) > MAX_NAME_CHARACTERS:
            continue
        gene = by_key.get(_key(without_isoform(match.form) or ""))
        if gene and not str(gene.identifier).startswith("FPLX:"):
            matches[name] = gene
            continue
        # Too many symbols can be found in a single word.
        if len(words(match.form)) < 2:
            continue
        spelt_out = [known[s] for s in symbols.get(match.form[:1].lower(), ()) if is_acronym(s, match.form)]
        if len({symbol.identifier for symbol in spelt_out}) == 1:
            matches[name] = spelt_out[0]


def _plain_text(text: str) -> str:
    """Without markup and line wrapping, and with Greek letters spelt out."""
    return " ".join(respelt(read_prose(text).text).split())


# Names repeat far more than texts do.
_plain_name = lru_cache(maxsize=1 << 17)(_plain_text)
_key = lru_cache(maxsize=1 << 17)(key)
