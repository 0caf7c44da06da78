"""Score the identifiers of marked gene mentions against a corpus's NCBI Gene identifiers, and time them.

python benchmarks/identifiers.py FOLDER [FOLDER ...]

A mention counts if the corpus gives it exactly one identifier, and that is a human gene of HGNC.
Corpora give a family's name, such as "Akt", to one member, so a family that holds the gene is counted apart.
"""

import re
import sys
import time
from collections import Counter
from dataclasses import replace

import bioevent
from bioevent.annotation.document import Document, Normalization
from bioevent.identifiers import sources
from bioevent.identifiers.grounding import GENE_TYPES, identify
from bioevent.identifiers.lexicon import Lexicon, load_lexicon
from bioevent.identifiers.references import read_reference
from bioevent.identifiers.tables import read_genes
from bioevent.text.tokens import respelt


def human_genes(document: Document, lexicon: Lexicon) -> dict[str, str]:
    gold: dict[str, set[str]] = {}
    for link in document.select(Normalization):
        if document.mentions[link.target].type in ("Gene", "GeneOrGeneProduct"):
            gold.setdefault(link.target, set()).update(read_reference(link.reference, lexicon))
    return {id: min(ids) for id, ids in gold.items() if len(ids) == 1 and min(ids).startswith("HGNC:")}


def plain_key(name: str) -> str:
    return re.sub("[^a-z0-9]", "", respelt(name).lower())


def plain_table() -> dict[str, str]:
    """The baseline: HGNC's symbols, then its names and unambiguous aliases, without case and punctuation."""
    genes = list(read_genes(sources.HGNC.path()))
    claims: dict[str, set[str]] = {}
    for gene in genes:
        for name in (gene.name, *gene.aliases, *gene.previous_symbols):
            claims.setdefault(plain_key(name), set()).add(gene.id)
    unambiguous = {key: min(ids) for key, ids in claims.items() if len(ids) == 1}
    return unambiguous | {plain_key(gene.symbol): gene.id for gene in genes}


def report(name: str, gold: list[dict[str, str]], answers: list[dict[str, str]], lexicon: Lexicon) -> None:
    counts = Counter(
        "none" if not (answer := found.get(id)) else "right" if answer == gene
        else "family" if answer in lexicon.families(gene) else "wrong"
        for genes, found in zip(gold, answers, strict=True)
        for id, gene in genes.items()
    )  # fmt: skip
    right, family, wrong, none = (counts[outcome] for outcome in ("right", "family", "wrong", "none"))
    print(
        f"  {name}: {right} right, {family} its family, {wrong} wrong, {none} none; "
        f"recall {100 * right / counts.total():.1f}, precision {100 * right / (right + wrong):.1f}, "
        f"or {100 * right / (right + wrong + family):.1f} if a family is wrong"
    )


if __name__ == "__main__":
    started = time.process_time()
    lexicon = load_lexicon()
    print(f"loading: {time.process_time() - started:.2f} CPU-seconds")
    table = plain_table()
    for folder in sys.argv[1:]:
        documents = bioevent.read(folder)
        gold = [human_genes(document, lexicon) for document in documents]
        unlinked = [replace(d, annotations=tuple(d.mentions.values())) for d in documents]
        plain = [{id: table.get(plain_key(m.text), "") for id, m in d.mentions.items()} for d in unlinked]
        started = time.process_time()
        answers = [identify(document, lexicon) for document in unlinked]
        seconds = time.process_time() - started
        mentions = sum(m.type in GENE_TYPES for d in unlinked for m in d.mentions.values())
        print(f"{folder}: {mentions} gene mentions in {seconds:.2f} CPU-seconds")
        if any(gold):
            report("plain look-up", gold, plain, lexicon)
            report("identify", gold, answers, lexicon)
