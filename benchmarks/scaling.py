"""Time and peak memory of `predict`, and of an epoch of `train`, on GE11 train and on a tenth of it.

python benchmarks/scaling.py CHECKPOINT VECTORS

Prediction starts from an empty cache. Training uses the user's, and so finds its parses after a first run.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from processes import measure

from bioevent.commands.config import named_corpus
from bioevent.storage import cache_folder


def main(checkpoint: str, vectors: str, scratch: Path) -> None:
    whole, tenth = named_corpus("ge11").folder("train"), scratch / "tenth"
    tenth.mkdir()
    for text in sorted(whole.glob("*.txt"))[::10]:
        for suffix in (".txt", ".a1", ".a2"):
            shutil.copy(text.with_suffix(suffix), tenth)

    def predict(folder: Path) -> tuple[float, float]:
        output = tempfile.mkdtemp(dir=scratch)
        return measure(
            "-m", "bioevent.predict", f"checkpoint={checkpoint}", f"input={folder}", f"output={output}"
        )

    def train(folder: Path) -> tuple[float, float]:
        corpus = "corpus=custom", f"corpus.train={folder}", f"output={tempfile.mkdtemp(dir=scratch)}"
        cache = str(cache_folder("parses").parents[1])
        return measure(
            "-m", "bioevent.train", *corpus, f"vectors={vectors}", "training.epochs=1", cache=cache
        )

    for command in (predict, train):
        (small, small_memory), (large, large_memory) = command(tenth), command(whole)
        print(
            f"{command.__name__}: {small:.1f} s to {large:.1f} s ({large / small:.1f}x), "
            f"{small_memory:.0f} MB to {large_memory:.0f} MB ({large_memory / small_memory:.2f}x)"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(*sys.argv[1:], Path(folder))
