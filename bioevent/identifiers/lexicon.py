"""The names of human genes (HGNC), and of protein families and complexes (FamPlex)."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path

from bioevent.identifiers import sources
from bioevent.identifiers.spelling import key, keys, split_labels, word_lists, words
from bioevent.identifiers.tables import Gene, read_genes, read_rows

# How firmly a name belongs to an identifier. Where several claim a name, the lowest rank has it.
# `CURATED` names are FamPlex's, which lists how papers write families and the best-known genes.
SYMBOL, CURATED, NAME, PREVIOUS_SYMBOL, ALIAS, NONCODING_SYMBOL, OTHER_NAME, NONCODING_ALIAS = range(8)

# A name, its rank and its identifier. Plain tuples and numbers, which the garbage collector does not
# follow, halve the time to load.
Entry = tuple[str, int, str]
# As in "CD59 molecule (CD59 blood group)" and "protein C, inactivator of coagulation factors".
_WITH_REMARK = re.compile(r"([^,]+ [^,]+), .*|([^,]+) \([^()]*\)")


class Lexicon:
    """Identifiers are "HGNC:11998" for a gene, and "FPLX:ERK" for a family or a complex."""

    def __init__(self, genes: Path, families: Path, family_names: Path, family_members: Path) -> None:
        """From HGNC's table, and FamPlex's `entities.csv`, `grounding_map.csv` and `relations.csv`."""
        self._symbols: dict[str, str] = {}
        # From identifiers of other databases. A symbol counts as one, since FamPlex writes "HGNC:TP53".
        self._references: dict[str, str | None] = {}
        self._entries: list[Entry] = []
        for gene in read_genes(genes):
            self._add_gene(gene)
        for family, *_ in read_rows(families):
            self._symbols[f"FPLX:{family}"] = family
            self._entries.append((family.replace("_", " "), NAME, f"FPLX:{family}"))

        self._foreign_names = set()
        for name, *references in read_rows(family_names, columns=3):
            if id := next(filter(None, map(self._from_famplex, references[::2], references[1::2])), None):
                self._entries.append((name, CURATED, id))
            elif references[0] != "MIRBASE":
                self._foreign_names.add(name)
        self._by_key = _index(keys([name for name, _, _ in self._entries]), self._entries)

        self._parents: dict[str, list[str]] = {}
        self._members: dict[str, list[str]] = {}
        for row in read_rows(family_members, columns=5):
            if (member := self._from_famplex(*row[:2])) and (parent := self._from_famplex(*row[3:5])):
                self._parents.setdefault(member, []).append(parent)
                self._members.setdefault(parent, []).append(member)

    def symbol(self, identifier: str) -> str | None:
        """What to call it: "TP53" for "HGNC:11998", and "ERK" for "FPLX:ERK"."""
        return self._symbols.get(identifier)

    def names(self) -> list[str]:
        """Every symbol, name and alias as its source writes it. Some are English words, such as "CAT"."""
        return sorted({name for name, _, _ in self._entries})

    def names_of(self, identifier: str) -> list[str]:
        return [name for name, _, _ in self._by_identifier.get(identifier, ())]

    def translate(self, reference: str) -> str | None:
        """The lexicon's identifier for one such as "NCBIGene:7157", "UniProt:P04637" or "HGNC:TP53"."""
        return reference if reference in self._symbols else self._references.get(reference)

    def families(self, identifier: str) -> set[str]:
        """The families and complexes that hold a gene or a family, directly or through others."""
        return _reachable(identifier, self._parents)

    def genes(self, family: str) -> set[str]:
        """The genes of a family or complex."""
        return {id for id in _reachable(family, self._members) if id.startswith("HGNC:")}

    def spelt_like(self, name: str) -> tuple[Entry, ...]:
        """The entries that differ from `name` only in spelling."""
        return self._by_key.get(key(name), ())

    def has_other_meaning(self, name: str) -> bool:
        """Whether FamPlex knows this spelling as a drug, a process or a protein of another species."""
        return name in self._foreign_names

    def is_foreign(self, name: str) -> bool:
        """Whether just this spelling is known only as something else: "cAMP" is not the gene CAMP."""
        return self.has_other_meaning(name) and all(entry[0] != name for entry in self.spelt_like(name))

    def worded_like(self, name: str) -> list[tuple[list[str], Entry]]:
        """The spelt-out names with the words of `name` in any order, each with its numbers and letters."""
        wording, _ = split_labels(words(name))
        return [(split_labels(words(entry[0]))[1], entry) for entry in self._by_wording.get(wording, ())]

    @cached_property
    def _by_wording(self) -> dict[str, tuple[Entry, ...]]:
        entries = [entry for entry in self._entries if " " in entry[0] and entry[1] != NONCODING_ALIAS]
        return _index((split_labels(own)[0] for own in word_lists([e[0] for e in entries])), entries)

    @cached_property
    def _by_identifier(self) -> dict[str, tuple[Entry, ...]]:
        return _index((id for _, _, id in self._entries), self._entries)

    def _add_gene(self, gene: Gene) -> None:
        id, entries, references = gene.id, self._entries, self._references
        self._symbols[id] = gene.symbol
        references[f"HGNC:{gene.symbol}"] = id
        if gene.ncbi_id:
            references[f"NCBIGene:{gene.ncbi_id}"] = id
        for accession in gene.uniprot_ids:
            # A protein that several genes encode, such as histone H4, leads to none of them.
            reference = f"UniProt:{accession}"
            references[reference] = None if reference in references else id

        if gene.locus_type == "gene with protein product":
            entries += (gene.symbol, SYMBOL, id), (gene.name, NAME, id)
            if ("," in gene.name or "(" in gene.name) and (name := _WITH_REMARK.fullmatch(gene.name)):
                entries.append((name[1] or name[2], OTHER_NAME, id))
            entries += [(symbol, PREVIOUS_SYMBOL, id) for symbol in gene.previous_symbols]
            entries += [(symbol, ALIAS, id) for symbol in gene.aliases]
            entries += [(name, OTHER_NAME, id) for name in gene.other_names]
            for symbol in gene.previous_symbols:
                references.setdefault(f"HGNC:{symbol}", id)
        else:
            entries.append((gene.symbol, NONCODING_SYMBOL, id))
            # A pseudogene's other names are mostly those of the gene that it resembles.
            if "pseudogene" not in gene.locus_type:
                names = gene.name, *gene.previous_symbols, *gene.aliases, *gene.other_names
                entries += [(name, NONCODING_ALIAS, id) for name in names]

    def _from_famplex(self, namespace: str, id: str) -> str | None:
        return self.translate(f"{'UniProt' if namespace == 'UP' else namespace}:{id}")


def load_lexicon() -> Lexicon:
    """From the copies in `$BIOEVENT_DATA/lexicon`. A file that is not there is downloaded, once."""
    files = (sources.HGNC, sources.FAMPLEX_FAMILIES, sources.FAMPLEX_NAMES, sources.FAMPLEX_MEMBERS)
    return _read_once(*(source.path() for source in files))


_read_once = cache(Lexicon)


def _reachable(start: str, links: Mapping[str, list[str]]) -> set[str]:
    found: set[str] = set()
    unvisited = [start]
    while unvisited:
        new = set(links.get(unvisited.pop(), ())) - found
        found |= new
        unvisited += new
    return found


def _index(keys: Iterable[str], entries: Iterable[Entry]) -> dict[str, tuple[Entry, ...]]:
    index: dict[str, tuple[Entry, ...]] = {}
    for found, entry in zip(keys, entries, strict=True):
        index[found] = (*index[found], entry) if found in index else (entry,)
    index.pop("", None)
    return index
