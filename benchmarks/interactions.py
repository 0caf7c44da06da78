"""How precision rises with confidence, and what merging costs.

python benchmarks/interactions.py precision GOLD_DIR OUTPUT_DIR
python benchmarks/interactions.py merge [STATEMENTS]
python benchmarks/interactions.py documents STATEMENTS NEW.jsonl

GOLD_DIR has `gold.tsv`, and may have `unsure.tsv`, whose facts are neither right nor wrong. Their columns
are document, source, relation, target, site, source_names and target_names, with | between the names.
`merge` writes the four files from invented statements. `documents` writes those as input for the command.
"""

import csv
import random
import re
import resource
import sys
import time
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import bioevent
from bioevent.annotation.document import Document, Link, Mention, Relation, Span
from bioevent.interactions.folder import write_folder
from bioevent.interactions.statements import Statement, node_key
from bioevent.text.tokens import respelt

THRESHOLDS = (0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)
TYPES = {
    "binds": "Complex_formation",
    "increases": "Positive_regulation",
    "decreases": "Negative_regulation",
    "regulates": "Regulation",
    "phosphorylates": "Catalysis_of_phosphorylation",
}
FILLER = "in resting cells from healthy donors, as we have shown by several different methods " * 2


def read_facts(path):
    facts = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines()[1:] if path.exists() else []:
        document, source, relation, target, _, sources, targets = line.split("\t")
        facts[document].append(([source, *sources.split("|")], relation, [target, *targets.split("|")]))
    return facts


def is_among(name, names):
    """Equal but for case and punctuation, or one is a run of the other's words."""

    def holds(long, short):
        runs = {"".join(long[i:j]) for i in range(len(long)) for j in range(i + 1, len(long) + 1)}
        return "".join(long) == "".join(short) or (len("".join(short)) > 2 and "".join(short) in runs)

    one, *others = (re.findall("[a-z0-9]+", respelt(text).lower()) for text in (name, *filter(None, names)))
    return any(holds(one, other) or holds(other, one) for other in others)


def is_fact(row, facts):
    for sources, relation, targets in facts[row["document_id"]]:
        orders = (
            [(sources, targets), (targets, sources)] if relation in ("binds", "any") else [(sources, targets)]
        )
        if relation in (row["relation"], "any") and any(
            is_among(row["source"], one) and is_among(row["target"], other) for one, other in orders
        ):
            return True
    return False


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [{key: cell.removeprefix("'") for key, cell in row.items()} for row in csv.DictReader(file)]


def edge_key(row):
    ends = [node_key(row[end], row[f"{end}_id"]) for end in ("source", "target")]
    return row["relation"], *(sorted(ends) if row["relation"] == "binds" else ends)


def precision(gold_folder, output):
    """An edge is right if the gold of one of its papers has it. A name with itself is not scored."""
    gold, unsure = read_facts(Path(gold_folder, "gold.tsv")), read_facts(Path(gold_folder, "unsure.tsv"))
    statements, verdicts = [], defaultdict(list)
    for row in read_table(Path(output, "statements.csv")):
        key = edge_key(row)
        is_scored = "True" not in (row["negated"], row["speculated"]) and key[1] != key[2]
        if is_scored and ((is_right := is_fact(row, gold)) or not is_fact(row, unsure)):
            statements.append((float(row["confidence"]), is_right))
            verdicts[key].append(is_right)
    rows = [row for row in read_table(Path(output, "edges.csv")) if edge_key(row) in verdicts]
    edges = [(float(row["confidence"]), any(verdicts[edge_key(row)])) for row in rows]
    print("| least confidence | statements | precision | edges | precision |\n|---|---|---|---|---|")
    for threshold in THRESHOLDS:
        cells = [f"{threshold:.2f}"]
        for scored in (statements, edges):
            kept = [is_right for confidence, is_right in scored if confidence >= threshold]
            cells += [f"{len(kept):,}", f"{100 * sum(kept) / len(kept):.1f}" if kept else ""]
        print(f"| {' | '.join(cells)} |")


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
    {"precision": precision, "merge": merge, "documents": documents}[sys.argv[1]](*sys.argv[2:])
