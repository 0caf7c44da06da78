"""Tests the difference in F1 between two systems with the paired bootstrap."""

import random
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from bioevent.scoring.counts import Counts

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


def compare(system: Sequence[Counts], baseline: Sequence[Counts]) -> Comparison:
    """Both hold one `Counts` for each document, in the same order. Documents are what is resampled."""
    rows = [astuple(first) + astuple(second) for first, second in zip(system, baseline, strict=True)]

    def difference(sample: Sequence[tuple[int, ...]]) -> float:
        totals = [sum(column) for column in zip(*sample, strict=True)]
        return Counts(*totals[:4]).f1 - Counts(*totals[4:]).f1

    generator = random.Random(0)
    resampled = sorted(difference(generator.choices(rows, k=len(rows))) for _ in range(RESAMPLES))
    smaller_side = min(sum(value <= 0 for value in resampled), sum(value >= 0 for value in resampled))
    tail = RESAMPLES // 40
    return Comparison(
        baseline_f1=sum(baseline, Counts()).f1,
        difference=difference(rows),
        low=resampled[tail],
        high=resampled[-tail - 1],
        p_value=min(2 * (smaller_side + 1) / (RESAMPLES + 1), 1.0),
    )
