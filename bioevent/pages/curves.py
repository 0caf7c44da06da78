"""A run's losses and devel scores by epoch, read from its logs and drawn as SVG."""

import csv
import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from html import escape
from pathlib import Path

Curve = dict[int, float]
WIDTH, HEIGHT = 340, 190
LEFT, RIGHT, TOP, BOTTOM = 42, 330, 8, 156


def read_stages(folder: Path) -> dict[str, dict[str, Curve]]:
    """Each stage's curves, by the name of their column. A resumed stage has several versions."""
    stages: defaultdict[str, defaultdict[str, Curve]] = defaultdict(lambda: defaultdict(dict))
    tables = folder.glob("logs/*/*/metrics.csv")
    for table in sorted(tables, key=lambda path: (len(path.parent.name), path.parent.name)):
        for row in csv.DictReader(table.read_text(encoding="utf-8", errors="replace").splitlines()):
            for column in row.keys() - {"epoch", "step"}:
                # A cell is empty where only other metrics were logged, or where the run was killed.
                with suppress(KeyError, TypeError, ValueError):
                    epoch, value = int(float(row["epoch"])), float(row[column])
                    if math.isfinite(value):
                        stages[table.parents[1].name][column][epoch] = value
    return {name: dict(curves) for name, curves in stages.items()}


def chart(curves: Mapping[str, Curve], title: str) -> str:
    """The curves have the classes `curve-0`, `curve-1` and so on, for a legend to repeat."""
    epochs = _ticks(max(max(curve) for curve in curves.values()), smallest_step=1)
    levels = _ticks(max(max(curve.values()) for curve in curves.values()), smallest_step=1e-6)

    def x(epoch: float) -> str:
        return f"{LEFT + (RIGHT - LEFT) * epoch / epochs[-1]:.1f}"

    def y(value: float) -> str:
        return f"{BOTTOM - (BOTTOM - TOP) * value / levels[-1]:.1f}"

    parts = [f'<text x="{(LEFT + RIGHT) / 2}" y="{HEIGHT - 3}">epoch</text>']
    parts += [f'<text x="{x(epoch)}" y="{BOTTOM + 16}">{epoch:g}</text>' for epoch in epochs]
    for level in levels:
        parts.append(f'<path class="grid" d="M{LEFT},{y(level)}H{RIGHT}"/>')
        parts.append(f'<text class="level" x="{LEFT - 6}" y="{y(level)}" dy="4">{level:g}</text>')
    for index, curve in enumerate(curves.values()):
        points = [(x(epoch), y(curve[epoch])) for epoch in sorted(curve)]
        line = f'<polyline points="{" ".join(map(",".join, points))}"/>'
        # A few points are all marked, so that the line does not pass for a measurement of every epoch.
        dots = "".join(
            f'<circle cx="{a}" cy="{b}" r="3"/>' for a, b in points[-1 if len(points) > 12 else 0 :]
        )
        parts.append(f'<g class="curve curve-{index}">{line}{dots}</g>')
    frame = f'viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(title)}"'
    return f"<svg {frame}>{''.join(parts)}</svg>"


def _ticks(highest: float, smallest_step: float) -> list[float]:
    """Round numbers from 0 to `highest` or just beyond it."""
    least = max(highest / 6, smallest_step)
    unit = 10 ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
    return [step * index for index in range(max(math.ceil(highest / step), 1) + 1)]
