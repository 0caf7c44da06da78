"""How many abstracts `bioevent suggest` saves against annotating in random order, by simulation.

python benchmarks/suggestions.py CORPUS FOLDER SEED [overrides of bioevent.train]

Both start from the same 50 random abstracts of train. An abstract is "annotated" by revealing its gold.
"""

import json
import random
import sys
from pathlib import Path

import numpy as np

import bioevent
from bioevent.commands.config import named_corpus
from bioevent.corpora.splits import read_split
from bioevent.labelling.ranking import rank

START, CHOSEN = 50, 50
RANDOM_SIZES = (100, 160)


def f1(name, folder, documents, overrides):
    if not (folder / "run/report.json").exists():
        bioevent.write(documents, folder / "train")
        paths = f"corpus.train={folder / 'train'}", f"corpus.devel={named_corpus(name).folder('devel')}"
        quick = "ensemble=1", "tagger.epochs=0", "training.validations=0"
        bioevent.train_model(f"corpus={name}", *paths, *quick, *overrides, f"output={folder / 'run'}")
    score = json.loads((folder / "run/report.json").read_text())["events"]["f1"]
    events = sum(len(document.events) for document in documents)
    print(f"{folder.name}: {len(documents)} abstracts, {events} events, F1 {score:.1f}", flush=True)
    return score


def main(name, root, seed, *overrides):
    root, overrides = Path(root, f"{name}-{seed}"), [*overrides, f"seed={seed}"]
    abstracts = [d for d in read_split(named_corpus(name), "train") if d.id.startswith("PMID")]
    random.Random(int(seed)).shuffle(abstracts)
    sizes = (START, *RANDOM_SIZES)
    curve = [f1(name, root / f"random-{size}", abstracts[:size], overrides) for size in sizes]

    extractor = bioevent.load(root / f"random-{START}/run")
    pool = {document.id: document for document in abstracts[START:]}
    answers = extractor.extract(document.without_answers() for document in pool.values())
    ranked = rank(answers, set(extractor.checkpoint.models[0].network.vocabulary.words), CHOSEN)
    documents = abstracts[:START] + [pool[answer.id] for answer in ranked]
    score = f1(name, root / "suggested", documents, overrides)

    # F1 grows with the logarithm of the number of abstracts.
    slope, intercept = np.polyfit(np.log(sizes), curve, 1)
    needed = np.exp((score - intercept) / slope)
    print(f"Random order needs {needed:.0f} abstracts for that: {1 - len(documents) / needed:.0%} are saved")


if __name__ == "__main__":
    main(*sys.argv[1:])
