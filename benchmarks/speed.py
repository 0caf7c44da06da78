"""Whole commands from an empty cache, beside an earlier release, and on two cores against one.

python benchmarks/speed.py EARLIER_CHECKOUT NEW_FOLDER VECTORS ABSTRACTS [JOB ...]

ABSTRACTS is gzipped JSON Lines with `pmid`, `title` and `abstract`. Each release predicts with the GE11 model
that it trains here, so `ge11` comes before the jobs that predict. Run it on an idle Linux machine.
"""

import gzip
import json
import os
import sys
from functools import partial
from pathlib import Path
from uuid import uuid4

from processes import measure

from bioevent.commands.config import named_corpus

# Stanza's plain pipeline, on a folder of texts.
STANZA = """
import pathlib, sys, stanza
texts = [path.read_text() for path in sorted(pathlib.Path(sys.argv[1]).glob("*.txt"))]
steps = "tokenize,pos,lemma,depparse"
stanza.Pipeline("en", package="craft", processors=steps, download_method=None).bulk_process(texts)
"""
JOBS = ("ge11", "one_core", "phosphorylation", "test_set", "mining", "one_abstract")
MINED_COPIES = 3


class Benchmark:
    def __init__(self, earlier: str, folder: str, vectors: str, abstracts: str) -> None:
        self.checkouts = {"earlier": Path(earlier).resolve(), "now": Path(__file__).resolve().parents[1]}
        self.folder, self.vectors = Path(folder).resolve(), Path(vectors).resolve()
        self.folder.mkdir(exist_ok=True)
        with gzip.open(abstracts) as lines:
            self.texts = [f"{record['title']}\n{record['abstract']}" for record in map(json.loads, lines)]

    def ge11(self) -> None:
        for release in self.checkouts:
            self.train(release, f"ge11-{release}", "corpus=ge11", f"vectors={self.vectors}")

    def one_core(self) -> None:
        self.train("now", "ge11-one-core", "corpus=ge11", f"vectors={self.vectors}", cores=1)

    def phosphorylation(self) -> None:
        for release in self.checkouts:
            self.train(release, f"phosphorylation-{release}", "event_type=Phosphorylation")

    def test_set(self) -> None:
        test = named_corpus("ge11").folder("test")
        print(f"GE11 test, Stanza's pipeline: {measure('-c', STANZA, test)[0]:.1f} s", flush=True)
        for release in self.checkouts:
            print(f"GE11 test, {release}: {self.predict(release, test, suffix='')[0]:.1f} s", flush=True)

    def mining(self) -> None:
        for release, copies, cores in [
            ("earlier", MINED_COPIES, 2),
            ("now", MINED_COPIES, 2),
            ("now", 1, 2),
            ("now", 10, 2),
            ("now", 10, 1),
        ]:
            # Each copy has its texts in the same order, so no chunk holds one twice.
            seconds, memory = self.predict(release, self.write(self.texts * copies), cores=cores)
            words = copies * sum(len(text.split()) for text in self.texts)
            print(
                f"mining {copies * len(self.texts)} abstracts, {release}, {cores} core(s): {seconds:.1f} s, "
                f"{words / seconds:.0f} words/s, {memory:.0f} MB in the largest process",
                flush=True,
            )

    def one_abstract(self) -> None:
        source = self.write(["IL-4 induces phosphorylation of STAT6. " + self.texts[0]])
        for release in self.checkouts:
            print(f"one abstract, {release}: {min(self.predict(release, source)[0] for _ in range(3)):.2f} s")

    def train(self, release: str, name: str, *overrides: str, cores: int = 2) -> None:
        seconds, memory = self.run(release, "train", *overrides, f"output={self.folder / name}", cores=cores)
        f1 = json.loads((self.folder / name / "report.json").read_text())["events"]["f1"]
        print(
            f"train {name}: {seconds:.0f} s, {memory:.0f} MB in the largest process, F1 {f1:.2f}", flush=True
        )

    def predict(
        self, release: str, source: object, suffix: str = ".csv", cores: int = 2
    ) -> tuple[float, float]:
        checkpoint, output = self.folder / f"ge11-{release}", self.folder / f"{uuid4().hex}{suffix}"
        paths = f"checkpoint={checkpoint}", f"input={source}", f"output={output}"
        return self.run(release, "predict", *paths, cores=cores)

    def run(self, release: str, verb: str, *overrides: str, cores: int) -> tuple[float, float]:
        pin = partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:cores])
        return measure("-m", f"bioevent.{verb}", *overrides, cwd=self.checkouts[release], preexec_fn=pin)

    def write(self, texts: list[str]) -> Path:
        path = self.folder / f"{len(texts)}.jsonl"
        path.write_text(
            "".join(json.dumps({"id": str(i), "text": text}) + "\n" for i, text in enumerate(texts))
        )
        return path


if __name__ == "__main__":
    benchmark = Benchmark(*sys.argv[1:5])
    for job in sys.argv[5:] or JOBS:
        getattr(benchmark, job)()
