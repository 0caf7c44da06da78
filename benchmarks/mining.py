"""Time, peak memory and throughput of `predict` on 1,000 paragraphs of raw text, and on ten times as many.

python benchmarks/mining.py CHECKPOINT TEXT [PARAGRAPHS]

The smaller input is every tenth paragraph of the larger, which is spread evenly over TEXT.
"""

import sys
import tempfile
from itertools import islice
from pathlib import Path

from processes import measure

from bioevent.formats.inputs import iter_texts


def main(scratch: Path, checkpoint: str, text: str, size: str = "1000") -> None:
    count = 10 * int(size)
    step = max(sum(1 for _ in iter_texts(text)) // count, 1)
    paragraphs = list(islice(iter_texts(text), 0, count * step, step))
    runs = []
    for own in (paragraphs[::10], paragraphs):
        source = scratch / f"{len(own)}.txt"
        source.write_text("\n".join(own), encoding="utf-8")
        paths = f"checkpoint={checkpoint}", f"input={source}", f"output={source.with_suffix('.csv')}"
        seconds, memory = measure("-m", "bioevent.predict", *paths)
        words = sum(len(paragraph.split()) for paragraph in own)
        print(f"{len(own)} paragraphs, {words} words: {seconds:.1f} s, {memory:.0f} MB", flush=True)
        runs.append((len(own), words, seconds, memory))
    more_paragraphs, more_words, more_seconds, _ = (large - small for small, large in zip(*runs, strict=True))
    _, words, seconds, memory = (large / small for small, large in zip(*runs, strict=True))
    print(f"{words:.1f}x the words: {seconds:.1f}x the time, {memory:.2f}x the memory")
    paragraph_rate, word_rate = more_paragraphs / more_seconds, more_words / more_seconds
    print(f"Past start-up: {paragraph_rate:.1f} paragraphs or {word_rate:.0f} words a second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *sys.argv[1:])
