"""A run's losses by epoch, read from its logs and drawn as SVG."""

import csv
import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

Curve = dict[int, float]
LOSS_PREFIX = "train/"
WIDTH, HEIGHT = 340, 190
LEFT, RIGHT, TOP, BOTTOM = 42, 330, 8, 156


def read_stages(folder: Path) -> dict[str, dict[str, Curve]]:
    """Each stage's losses by name, in the order of training. A resumed stage has several versions."""
    stages: defaultdict[str, defaultdict[str, Curve]] = defaultdict(lambda: defaultdict(dict))
    tables = sorted(folder.rglob("logs/*/*/metrics.csv"), key=lambda path: path.stat().st_mtime_ns)
    for table in sorted(tables, key=lambda path: (len(path.parent.name), path.parent.name)):
        name = " ".join(part for part in table.parents[1].relative_to(folder).parts if part != "logs")
        for row in csv.DictReader(table.read_text(encoding="utf-8", errors="replace").splitlines()):
            for column in (column for column in row if column and column.startswith(LOSS_PREFIX)):
                # A cell is empty where only other metrics were logged, or where the run was killed.
                with suppress(KeyError, TypeError, ValueError):
                    epoch, loss = int(float(row["epoch"])), float(row[column])
                    if math.isfinite(loss):
                        stages[name][column.removeprefix(LOSS_PREFIX)][epoch] = loss
    # The total, "loss", is drawn only if its parts were not logged.
    return {
        name: {loss: curve for loss, curve in losses.items() if loss != "loss"} or dict(losses)
        for name, losses in stages.items()
    }


def chart(losses: Mapping[str, Curve]) -> str:
    """The curves have the classes `curve-0`, `curve-1` and so on, for a legend to repeat."""
    epochs = _ticks(max(max(curve) for curve in losses.values()), smallest_step=1)
    levels = _ticks(max(max(curve.values()) for curve in losses.values()), smallest_step=1e-6)

    def x(epoch: float) -> str:
        return f"{LEFT + (RIGHT - LEFT) * epoch / epochs[-1]:.1f}"

    def y(loss: float) -> str:
        return f"{BOTTOM - (BOTTOM - TOP) * loss / levels[-1]:.1f}"

    parts = [f'<text x="{(LEFT + RIGHT) / 2}" y="{HEIGHT - 3}">epoch</text>']
    parts += [f'<text x="{x(epoch)}" y="{BOTTOM + 16}">{epoch:g}</text>' for epoch in epochs]
    for level in levels:
        parts.append(f'<path class="grid" d="M{LEFT},{y(level)}H{RIGHT}"/>')
        parts.append(f'<text class="level" x="{LEFT - 6}" y="{y(level)}" dy="4">{level:g}</text>')
    for index, curve in enumerate(losses.values()):
        points = [(x(epoch), y(curve[epoch])) for epoch in sorted(curve)]
        line = f'<polyline points="{" ".join(map(",".join, points))}"/>'
        end = '<circle cx="{}" cy="{}" r="3"/>'.format(*points[-1])
        parts.append(f'<g class="curve curve-{index}">{line}{end}</g>')
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="Loss by epoch">{"".join(parts)}</svg>'


def _ticks(highest: float, smallest_step: float) -> list[float]:
    """Round numbers from 0 to `highest` or just beyond it."""
    least = max(highest / 6, smallest_step)
    unit = 10 ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
    return [step * index for index in range(max(math.ceil(highest / step), 1) + 1)]
