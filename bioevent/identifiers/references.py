"""Reads the identifiers that the input already has, however their database is written."""

import re

from bioevent.identifiers.lexicon import Lexicon

_DATABASES = {
    **dict.fromkeys(("ncbigene", "geneid", "gene", "entrez", "entrezgene", "egid"), "NCBIGene"),
    **dict.fromkeys(("uniprot", "uniprotkb", "swissprot", "up"), "UniProt"),
    **dict.fromkeys(("hgnc", "hgncsymbol"), "HGNC"),
    **dict.fromkeys(("fplx", "famplex"), "FPLX"),
}
# GNormPlus adds the species, as in "7157(Tax:9606)".
_SPECIES = re.compile(r"\(?Tax:[0-9]+\)?")
_ACCESSION = re.compile(
    r"(?:[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2})(?:-[0-9]+)?"
)


def is_of_gene(reference: str) -> bool:
    """Whether it says that it is from a database of genes or proteins. A bare number may be a species."""
    return _database(reference.partition(":")[0]) in _DATABASES.values()


def read_reference(reference: str, lexicon: Lexicon) -> set[str]:
    """The identifiers in a gene mention's reference, such as "7157", "5594;5595" or "uniprot:P04637".

    Each is the lexicon's if it has one, and otherwise has its database as a prefix.
    """
    identifiers, database = set(), ""
    for part in re.split("[;,|]", _SPECIES.sub("", reference)):
        *prefixes, id = part.split(":")
        if prefixes:  # A list may name its database only once.
            database = _database(prefixes[-1])
        source = database or ("NCBIGene" if id.isdigit() else "UniProt" if _ACCESSION.fullmatch(id) else "")
        if source and id not in ("", "-", "-1", "None"):
            identifiers.add(_translate(source, id, lexicon))
    return identifiers


def _database(prefix: str) -> str:
    return _DATABASES.get(re.sub("[^a-z]", "", prefix.lower()), prefix)


def _translate(database: str, id: str, lexicon: Lexicon) -> str:
    # "P04637-2" is an isoform of P04637.
    entry = id.partition("-")[0] if database == "UniProt" else id
    return lexicon.translate(f"{database}:{entry}") or f"{database}:{id}"
