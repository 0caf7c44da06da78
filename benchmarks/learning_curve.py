"""Gold labels, distant labels and their mixture, at several numbers of labelled abstracts.

python benchmarks/learning_curve.py CORPUS FOLDER UNLABELLED [overrides of bioevent.train]

The labelled abstracts are drawn from the corpus's train split. The rest of it, without its answers, is
unlabelled text, and UNLABELLED is more. Everything is written to FOLDER, with the curve in curve.html, and
a second call goes on where the first stopped.
"""

import hashlib
import json
import sys
from pathlib import Path
from statistics import fmean

from bioevent.commands.config import compose_config, named_corpus, to_settings
from bioevent.corpora.splits import read_split
from bioevent.formats.folder import write_document
from bioevent.labelling.run import label
from bioevent.settings import LabelSettings
from bioevent.storage import REPORT_FILE
from bioevent.train import configure
from bioevent.training.run import train

SIZES = (20, 50, 200)
SENTENCES = 2000
WEIGHT = 0.3
DASHES = {"gold": "none", "distant": "2 4", "mixture": "8 4"}


def prepare(name: str, folder: Path, unlabelled: str, size: int) -> list[str]:
    """Writes `gold/` and `distant/`, and returns the overrides that name the corpus."""
    corpus = named_corpus(name)
    overrides = [f"corpus={name}", f"corpus.devel={corpus.folder('devel')}"]
    if not (folder / "distant").exists():
        abstracts = [document for document in read_split(corpus, "train") if document.id.startswith("PMID")]
        for document in sorted(abstracts, key=lambda d: hashlib.sha256(d.id.encode()).digest())[:size]:
            write_document(folder / "gold", document, "standoff")
        paths = f"corpus.train={folder / 'gold'}", f"input=['{corpus.folder('train')}','{unlabelled}']"
        config = compose_config(
            "label", [*overrides, *paths, f"output={folder / 'distant'}", f"sentences={SENTENCES}"]
        )
        print(f"{size} abstracts: {label(to_settings(config, LabelSettings))} distant sentences", flush=True)
    return overrides


def score(output: Path, overrides: list[str]) -> float:
    if not (output / REPORT_FILE).exists():
        train(configure(*overrides, "tagger.epochs=0", "training.validations=0", f"output={output}"))
    report = json.loads((output / REPORT_FILE).read_text())
    return report["events" if report["events"]["gold"] else "relations"]["f1"]


def drawing(curves: dict[str, list[float]]) -> str:
    """F1 from 0 to 100 upwards, and the sizes evenly spaced."""
    marks = [f'<text x="{40 + 150 * i}" y="420">{size} abstracts</text>' for i, size in enumerate(SIZES)]
    marks += [f'<text x="0" y="{405 - 4 * f1}">{f1}</text>' for f1 in range(0, 100, 20)]
    for name, scores in curves.items():
        points = " ".join(f"{70 + 150 * i},{400 - 4 * f1:.0f}" for i, f1 in enumerate(scores))
        marks.append(
            f'<polyline points="{points}" fill="none" stroke="black" stroke-dasharray="{DASHES[name]}"/>'
        )
        marks.append(f'<text x="380" y="{405 - 4 * scores[-1]:.0f}">{name}</text>')
    return f'<!doctype html><title>F1</title><svg width="460" height="430">{"".join(marks)}</svg>'


if __name__ == "__main__":
    name, root, unlabelled, *more = sys.argv[1:]
    curves: dict[str, list[float]] = {mode: [] for mode in DASHES}
    lines = []
    for size in SIZES:
        folder = Path(root, str(size)).absolute()
        corpus = prepare(name, folder, unlabelled, size) + more
        gold, distant = (f"corpus.train={folder / mode}" for mode in ("gold", "distant"))
        mixture = [gold, f"extra=['{folder / 'distant'}']", f"training.extra_weight={WEIGHT}"]
        for mode, own in {"gold": [gold], "distant": [distant], "mixture": mixture}.items():
            seeds = (1, 2, 3) if size == SIZES[0] and mode != "distant" else (1,)
            scores = [score(folder / f"{mode}-{seed}", [*corpus, *own, f"seed={seed}"]) for seed in seeds]
            curves[mode].append(fmean(scores))
            lines.append(f"{size:4} {mode:8} {fmean(scores):.1f} ({', '.join(f'{f1:.1f}' for f1 in scores)})")
    Path(root, "curve.html").write_text(drawing(curves))
    print(*lines, sep="\n")
