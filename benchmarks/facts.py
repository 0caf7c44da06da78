"""Scores the output of `bioevent interactions` against curated facts, which have names and no offsets.

python benchmarks/facts.py score GOLD_DIR OUTPUT_DIR [RELATION]
python benchmarks/facts.py precision GOLD_DIR OUTPUT_DIR
python benchmarks/facts.py textbook benchmarks/textbook/score.tsv NEW_GOLD_DIR

GOLD_DIR has `gold.tsv`, and may have `unsure.tsv`, whose facts are neither right nor wrong. Their columns
are document, source, relation, target, site, source_names and target_names, with | between the names.
`textbook` makes such a folder, with the `texts.jsonl` to mine, from sentences with their facts.
"""

import csv
import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from bioevent.interactions.statements import node_key
from bioevent.text.tokens import respelt

THRESHOLDS = (0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99)
UNDIRECTED = ("binds", "any")


class Fact(NamedTuple):
    """Each end is all its names, and a name is its words."""

    document: str
    sources: frozenset
    relation: str
    targets: frozenset

    def is_stated_by(self, row):
        ends = words(row["source"]), words(row["target"])
        return self.relation in (row["relation"], "any") and any(
            is_among(source, self.sources) and is_among(target, self.targets)
            for source, target in ([ends, ends[::-1]] if self.relation in UNDIRECTED else [ends])
        )


def words(name):
    return tuple(re.findall("[a-z0-9]+", respelt(name).lower()))


def is_among(name, names):
    """Equal but for case and punctuation, or one is a run of the other's words."""

    def holds(long, short):
        runs = {"".join(long[i:j]) for i in range(len(long)) for j in range(i + 1, len(long) + 1)}
        return "".join(long) == "".join(short) or (len("".join(short)) > 2 and "".join(short) in runs)

    return any(holds(name, other) or holds(other, name) for other in names)


def read_facts(path):
    """For each document, its facts with their sites. A name with itself is not scored."""
    facts = defaultdict(lambda: defaultdict(set))
    for line in path.read_text(encoding="utf-8").splitlines()[1:] if path.exists() else []:
        document, source, relation, target, site, sources, targets = line.split("\t")
        ends = (f"{source}|{sources}", f"{target}|{targets}")
        sources, targets = (frozenset(words(name) for name in end.split("|") if name) for end in ends)
        if source != target:
            facts[document][Fact(document, sources, relation, targets)].update(re.findall(r"[A-Z]\d+", site))
    return facts


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [{key: cell.removeprefix("'") for key, cell in row.items()} for row in csv.DictReader(file)]


def judged(gold_folder, output):
    """Each asserted statement with the facts that it states, unless it states only an unsure one."""
    gold, unsure = read_facts(Path(gold_folder, "gold.tsv")), read_facts(Path(gold_folder, "unsure.tsv"))
    for row in read_table(Path(output, "statements.csv")):
        if "True" not in (row["negated"], row["speculated"]) and words(row["source"]) != words(row["target"]):
            facts = [fact for fact in gold[row["document_id"]] if fact.is_stated_by(row)]
            if facts or not any(fact.is_stated_by(row) for fact in unsure[row["document_id"]]):
                yield row, facts


def score(gold_folder, output, relation=None):
    """A fact counts once in a document, right or wrong."""
    by_document = read_facts(Path(gold_folder, "gold.tsv")).values()
    gold = {f: sites for facts in by_document for f, sites in facts.items() if relation in (None, f.relation)}
    right, wrong, found = set(), set(), defaultdict(set)
    for row, facts in judged(gold_folder, output):
        if relation in (None, row["relation"]):
            ends = words(row["source"]), words(row["target"])
            ends = frozenset(ends) if row["relation"] in UNDIRECTED else ends
            if facts:
                right.add(facts[0])
            else:
                wrong.add((row["document_id"], row["relation"], ends))
            for fact in facts:
                found[fact].add(row["site"])
    precision, recall = 100 * len(right) / (len(right) + len(wrong)), 100 * len(found) / len(gold)
    print(f"precision {precision:.1f}, recall {recall:.1f}, F1 {2 / (1 / precision + 1 / recall):.1f}")
    if sites := [site in found[fact] for fact in found for site in gold[fact]]:
        print(f"{100 * sum(sites) / len(sites):.1f}% of the {len(sites)} sites of the facts that were found")


def edge_key(row):
    ends = [node_key(row[end], row[f"{end}_id"]) for end in ("source", "target")]
    return row["relation"], *(sorted(ends) if row["relation"] == "binds" else ends)


def precision(gold_folder, output):
    """An edge is right if the gold of one of its papers has it."""
    statements, verdicts = [], defaultdict(list)
    for row, facts in judged(gold_folder, output):
        statements.append((float(row["confidence"]), bool(facts)))
        verdicts[edge_key(row)].append(bool(facts))
    rows = [row for row in read_table(Path(output, "edges.csv")) if edge_key(row) in verdicts]
    edges = [(float(row["confidence"]), any(verdicts[edge_key(row)])) for row in rows]
    print("| least confidence | statements | precision | edges | precision |\n|---|---|---|---|---|")
    for threshold in THRESHOLDS:
        cells = [f"{threshold:.2f}"]
        for scored in (statements, edges):
            kept = [is_right for confidence, is_right in scored if confidence >= threshold]
            cells += [f"{len(kept):,}", f"{100 * sum(kept) / len(kept):.1f}" if kept else ""]
        print(f"| {' | '.join(cells)} |")


def textbook(table, gold_folder):
    lines = [line for line in Path(table).read_text(encoding="utf-8").splitlines() if line[0] != "#"]
    texts, gold = [], ["document\tsource\trelation\ttarget\tsite\tsource_names\ttarget_names"]
    for number, line in enumerate(lines, 1):
        marked, facts = line.split("\t")
        texts.append(json.dumps({"id": f"s{number}", "text": re.sub(r"[][]", "", marked)}))
        for fact in facts.split(";") if facts != "none" else []:
            source, relation, target, site, *_ = f"{fact}>".split(">")
            gold.append(f"s{number}\t{source}\t{relation}\t{target}\t{site}\t\t")
    Path(gold_folder).mkdir(parents=True)
    for name, rows in (("texts.jsonl", texts), ("gold.tsv", gold)):
        Path(gold_folder, name).write_text("\n".join(rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    {"score": score, "precision": precision, "textbook": textbook}[sys.argv[1]](*sys.argv[2:])
