"""What merging statements costs.

python benchmarks/interactions.py merge [STATEMENTS]
python benchmarks/interactions.py documents STATEMENTS NEW.jsonl

`merge` writes the four files from invented statements. `documents` writes those as input for the command.
"""

import random
import resource
import sys
import time
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import bioevent
from bioevent.annotation.document import Document, Link, Mention, Relation, Span
from bioevent.interactions.folder import write_folder
from bioevent.interactions.statements import Statement

TYPES = {
    "binds": "Complex_formation",
    "increases": "Positive_regulation",
    "decreases": "Negative_regulation",
    "regulates": "Regulation",
    "phosphorylates": "Catalysis_of_phosphorylation",
}
FILLER = "in resting cells from healthy donors, as we have shown by several different methods " * 2


def invented(count):
    """Five statements a paper, among 20,000 genes of which a few are far more studied than the rest."""
    generator, genes = random.Random(0), [f"GENE{number}" for number in range(20_000)]
    weights = list(accumulate(1 / (rank + 10) for rank in range(len(genes))))
    for paper in range(10_000_000, 10_000_000 + int(count) // 5):
        batch, start = [], 0
        for number in range(5):
            source, target = generator.choices(genes, cum_weights=weights, k=2)
            relation = generator.choice(list(TYPES))
            sentence = f"{source} {relation} {target} {FILLER} (n = {paper % 997 + number})."
            at = start + len(source) + len(relation) + 2
            flags = generator.random() < 0.05, generator.random() < 0.05
            offsets = start, start + len(source), at, at + len(target), start, start + len(sentence)
            fields = source, relation, target, "", *flags, round(generator.random(), 3), "", "", sentence
            batch.append(Statement(str(paper), *fields, *offsets))
            start += len(sentence) + 1
        yield batch


def merge(count=1_000_000):
    with TemporaryDirectory() as folder:
        start = time.process_time()
        statements, edges = write_folder(Path(folder), "invented", invented(count), None)
        seconds = time.process_time() - start
        print("MB:", {path.name: round(path.stat().st_size / 1e6) for path in sorted(Path(folder).iterdir())})
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{statements:,} statements to {edges:,} edges: {seconds:.0f} CPU seconds, {peak:.2f} GB")


def documents(count, path):
    def document(batch):
        annotations = []
        for number, row in enumerate(batch, 1):
            source, target = f"T{2 * number - 1}", f"T{2 * number}"
            annotations += [
                Mention(source, "Protein", (Span(row.source_start, row.source_end),), given=True),
                Mention(target, "Protein", (Span(row.target_start, row.target_end),), given=True),
                Relation(
                    f"R{number}",
                    TYPES[row.relation],
                    (Link("Arg1", source), Link("Arg2", target)),
                    row.confidence,
                ),
            ]
        return Document(batch[0].document_id, " ".join(row.sentence for row in batch), tuple(annotations))

    bioevent.write(map(document, invented(count)), path)


if __name__ == "__main__":
    {"merge": merge, "documents": documents}[sys.argv[1]](*sys.argv[2:])
