"""Gene mentions on BioCreative II: on exact spans, by the official rule, and on names unseen in train.

python benchmarks/bc2gm.py CHECKPOINT_OR_PREDICTIONS CORPUS_FOLDER

The folder holds train/ and devel/ as brat files, a sentence a line. The official rule also needs the task's
test.in, GENE.eval and ALTGENE.eval in original/.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_answers, read_folder
from bioevent.scoring.counts import Counts
from bioevent.scoring.scorer import Scorer

# By sentence id. As in the task's files, offsets skip whitespace and include the end.
Spans = defaultdict[str, set[tuple[int, int]]]


def answer(path: Path, gold: list[Document]) -> dict[str, Document]:
    if path.suffix != ".ckpt" and not any(path.rglob("*.ckpt")):
        return read_answers(path, gold)
    from bioevent import load

    return load(path).answer([Document(document.id, document.text, raw=True) for document in gold])


def read_spans(path: Path) -> Spans:
    spans: Spans = defaultdict(set)
    for line in path.read_text(encoding="utf-8").splitlines():
        sentence, offsets, _ = line.split("|", 2)
        start, end = offsets.split()
        spans[sentence].add((int(start), int(end)))
    return spans


def squeezed(text: str) -> str:
    return "".join(text.split())


def sentences(gold: list[Document], original: Path) -> Iterator[tuple[str, Document, int, int]]:
    """Each sentence's id, its document, and its offsets there. The documents keep the order of test.in."""
    records = iter((original / "test.in").read_text(encoding="utf-8").splitlines())
    for document in gold:
        start = 0
        for line in document.text.splitlines(keepends=True):
            if line.strip():
                id, _, text = next(records, "").partition(" ")
                if squeezed(text) != squeezed(line):
                    raise BioeventError(f"{document.source} departs from test.in; keep the sentences' order")
                yield id, document, start, start + len(line)
            start += len(line)


def official(gold: list[Document], answers: dict[str, Document], original: Path) -> Counts:
    """The rule of the task's alt_eval.perl.

    A gene is found by its own span or by an alternative that overlaps it. An answer is false if it is neither
    a gene nor an alternative. Precision weighs the genes found against the false answers.
    """
    genes, alternatives = read_spans(original / "GENE.eval"), read_spans(original / "ALTGENE.eval")
    wanted = found = false = 0
    for id, document, start, end in sentences(gold, original):
        offered = {
            (
                len(squeezed(document.text[start : one.start])),
                len(squeezed(document.text[start : one.end])) - 1,
            )
            for one in (answers[document.id].entities if document.id in answers else ())
            if start <= one.start < end
        }
        accepted = offered & alternatives[id]
        wanted += len(genes[id])
        found += sum(
            (first, last) in offered or any(low <= last and first <= high for low, high in accepted)
            for first, last in genes[id]
        )
        false += len(offered - genes[id] - accepted)
    return Counts(wanted, found, found + false, found)


def unseen(document: Document, names: set[str]) -> Document:
    entities = (entity for entity in document.entities if document.quote(entity).lower() not in names)
    return Document(document.id, document.text, tuple(entities))


def main(path: Path, corpus: Path) -> None:
    gold = read_folder(corpus / "devel")
    answers = answer(path, gold)
    names = {one.quote(entity).lower() for one in read_folder(corpus / "train") for entity in one.entities}

    def exact(without: set[str]) -> Counts:
        kept = {id: unseen(document, without) for id, document in answers.items()}
        report = Scorer("general", 2, "strict").score(
            [unseen(one, without) for one in gold], kept, entities=True
        )
        return report.tally.total("entities")

    rows = {"exact spans": exact(set()), "exact, unseen names (any case)": exact(names)}
    if (corpus / "original").is_dir():
        rows["official, with alternatives"] = official(gold, answers, corpus / "original")
    print(f"{'':30}   gold  precision  recall      F1")
    for name, row in rows.items():
        print(f"{name:30} {row.gold:6} {row.precision:10.2f} {row.recall:7.2f} {row.f1:7.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(*map(Path, sys.argv[1:]))
    except (BioeventError, OSError) as error:
        sys.exit(f"error: {error}")
