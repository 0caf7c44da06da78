"""Tests the difference in F1 between two systems with the paired bootstrap."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass
from statistics import fmean

from bioevent.annotation.document import Document
from bioevent.scoring.counts import Counts, Kind
from bioevent.scoring.scorer import Scorer

RESAMPLES = 2000


@dataclass(frozen=True)
class Comparison:
    """In points of F1. `low` and `high` bound the middle 95% of the resampled differences."""

    baseline_f1: float
    difference: float
    low: float
    high: float
    p_value: float

    def __str__(self) -> str:
        return (
            f"Against the baseline's F1 of {self.baseline_f1:.2f}: {self.difference:+.2f} "
            f"(95% interval {self.low:+.2f} to {self.high:+.2f}; p = {self.p_value:.3f}, "
            "two-sided paired bootstrap)"
        )


def count_by_document(
    scorer: Scorer,
    gold: Sequence[Document],
    answers: Mapping[str, Document],
    event_types: Collection[str] | None,
    kind: Kind,
) -> list[Counts]:
    """Each gold document's counts of one kind of annotation."""
    pairs = (([document], [answers[document.id]] if document.id in answers else []) for document in gold)
    return [scorer.score(*pair, event_types, entities=kind == "entities").tally.total(kind) for pair in pairs]


def compare(system: Sequence[Sequence[Counts]], baseline: Sequence[Sequence[Counts]]) -> Comparison:
    """Each side is one or more runs, and each run one `Counts` for each document, in the same order.

    A side's F1 is the mean of its runs'. The documents are resampled alike for both sides, and each side's
    runs are resampled too, so that a lucky seed does not pass for a better system.
    """
    sides = [[[astuple(counts) for counts in run] for run in side] for side in (system, baseline)]
    documents, generator = range(len(system[0])), random.Random(0)

    def f1(runs: Sequence[Sequence[tuple[int, ...]]], sample: Sequence[int]) -> float:
        return fmean(Counts(*map(sum, zip(*(run[i] for i in sample), strict=True))).f1 for run in runs)

    def resampled_difference() -> float:
        sample = generator.choices(documents, k=len(documents))
        ours, theirs = (generator.choices(runs, k=len(runs)) if len(runs) > 1 else runs for runs in sides)
        return f1(ours, sample) - f1(theirs, sample)

    resampled = sorted(resampled_difference() for _ in range(RESAMPLES))
    smaller_side = min(sum(value <= 0 for value in resampled), sum(value >= 0 for value in resampled))
    tail = RESAMPLES // 40
    return Comparison(
        baseline_f1=f1(sides[1], documents),
        difference=f1(sides[0], documents) - f1(sides[1], documents),
        low=resampled[tail],
        high=resampled[-tail - 1],
        p_value=min(2 * (smaller_side + 1) / (RESAMPLES + 1), 1.0),
    )
