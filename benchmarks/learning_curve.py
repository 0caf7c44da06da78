"""Gold labels alone against their mixture with distant labels, at several numbers of labelled abstracts.

python benchmarks/learning_curve.py CORPUS FOLDER SIZES UNLABELLED [facts=TABLES] [overrides of train]

SIZES is such as 20,50. The labelled abstracts are drawn from the corpus's train split. The rest of it,
without its answers, is unlabelled text, and UNLABELLED is more.
A second call goes on where the first stopped.
A corpus with bags is scored on its facts: a relation between two names counts once in a document.
"""

import hashlib
import json
import sys
from pathlib import Path
from statistics import fmean

import bioevent
from bioevent.annotation.document import Document
from bioevent.annotation.schema import Schema, learnable_relations
from bioevent.commands.config import compose_config, named_corpus, to_settings
from bioevent.corpora.splits import read_split
from bioevent.formats.folder import write_document
from bioevent.labelling.run import label
from bioevent.settings import LabelSettings
from bioevent.storage import REPORT_FILE
from bioevent.tasks.relations.bags import bag_of, name_keys

SEEDS = (1, 2, 3)
WEIGHT = 0.3


def prepare(name: str, folder: Path, size: int, unlabelled: str, facts: list[str]) -> list[str]:
    """Writes `gold/` and `distant/`, and returns the overrides that name the corpus."""
    corpus = named_corpus(name)
    overrides = [
        f"corpus={name}",
        f"corpus.train={folder / 'gold'}",
        f"corpus.devel={corpus.folder('devel')}",
    ]
    if not (folder / "distant").exists():
        abstracts = [document for document in read_split(corpus, "train") if document.id.startswith("PMID")]
        for document in sorted(abstracts, key=lambda d: hashlib.sha256(d.id.encode()).digest())[:size]:
            write_document(folder / "gold", document, "standoff")
        paths = f"input=['{corpus.folder('train')}','{unlabelled}']", f"output={folder / 'distant'}"
        settings = to_settings(compose_config("label", [*overrides, *paths, *facts]), LabelSettings)
        print(f"{size} abstracts: {label(settings)} distant sentences", flush=True)
    return overrides


def fact_f1(gold: list[Document], answers: list[Document]) -> float:
    schema = Schema.learn([*gold, *answers])
    schema.relation_types.update(Schema.learn(gold).relation_types)  # Gold says which have a direction.

    def facts(document: Document) -> set[object]:
        names = name_keys(document)
        ends = ((r.type, names[a.id], names[b.id]) for r, a, b in learnable_relations(document))
        return {(document.id, bag_of(*fact, schema)) for fact in ends}

    wanted, found = (set().union(*map(facts, documents)) for documents in (gold, answers))
    return 200 * len(wanted & found) / (len(wanted) + len(found))


def score(name: str, output: Path, overrides: list[str]) -> float:
    if not (output / REPORT_FILE).exists():
        bioevent.train_model(*overrides, "tagger.epochs=0", "training.validations=0", f"output={output}")
    if (corpus := named_corpus(name)).bags:
        return fact_f1(read_split(corpus, "devel"), bioevent.read(output / "predictions.jsonl"))
    report = json.loads((output / REPORT_FILE).read_text())
    return report["events" if report["events"]["gold"] else "relations"]["f1"]


if __name__ == "__main__":
    name, root, sizes, unlabelled, *more = sys.argv[1:]
    facts = [override for override in more if override.startswith("facts=")]
    for size in sizes.split(","):
        folder = Path(root, size).absolute()
        gold = prepare(name, folder, int(size), unlabelled, facts) + [o for o in more if o not in facts]
        mixture = [*gold, f"extra=['{folder / 'distant'}']", f"training.extra_weight={WEIGHT}"]
        for mode, overrides in {"gold": gold, "mixture": mixture}.items():
            scores = [score(name, folder / f"{mode}-{seed}", [*overrides, f"seed={seed}"]) for seed in SEEDS]
            print(
                f"{size:>5} {mode:8} {fmean(scores):.1f} ({', '.join(f'{f1:.1f}' for f1 in scores)})",
                flush=True,
            )
