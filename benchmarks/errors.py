"""Why a GE11 model's events are missed or spurious, and which trigger types it confuses most.

python benchmarks/errors.py RUN GOLD_FOLDER [approximate|strict]

A run that held documents out is analysed on those alone.
"""

import sys
from collections import Counter
from pathlib import Path

from bioevent import load
from bioevent.analysis.errors import classify_errors, trigger_confusions
from bioevent.formats.folder import read_folder
from bioevent.scoring.scorer import Scorer


def main(run: Path, folder: Path, match: str = "approximate") -> None:
    gold = read_folder(folder)
    if (held_out := run / "held-out.list").exists():
        gold = [document for document in gold if document.id in held_out.read_text().splitlines()]
    missed, spurious, confusions = Counter(), Counter(), Counter()
    for document, answer in zip(gold, load(run).extract(gold), strict=True):
        errors = classify_errors(document, answer, Scorer("genia", 1, match).judge(document, answer))
        missed.update(errors.missed.values())
        spurious.update(errors.spurious.values())
        confusions += trigger_confusions(document, answer)
    print(f"{'':30} missed  spurious")
    for name, _ in (missed + spurious).most_common():
        print(f"{name:30} {missed[name]:6}  {spurious[name]:8}")
    print(f"\n{'gold trigger':22} {'predicted':22} count")
    for (wanted, found), count in confusions.most_common():
        if wanted != found:
            print(f"{wanted or 'none':22} {found or 'none':22} {count:5}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
