"""The comparison of runs as text, CSV or LaTeX."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from statistics import fmean, stdev
from typing import Any

from bioevent.experiments.variants import Variant
from bioevent.formats.spreadsheet import format_rows
from bioevent.scoring.report import Row, align

# The table of types has a column for each variant. More variants than this go on in another table.
VARIANTS_ACROSS = 6
LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)


def as_text(variants: Sequence[Variant]) -> str:
    title, *notes = _notes(variants)
    tables = [align([[heading], rows]) for heading, *rows in _tables(variants)]
    return "\n\n".join([title, *tables, *(["\n".join(notes)] if notes else [])]) + "\n"


def as_latex(variants: Sequence[Variant]) -> str:
    """Tabulars that need no package, with the notes as comments."""
    lines = [f"% {' '.join(note.split())}" for note in _notes(variants)]
    for table in _tables(variants):
        heading, *rows = (" & ".join(cell.translate(LATEX) for cell in row) + r" \\" for row in table)
        begin = rf"\begin{{tabular}}{{l{'r' * (len(table[0]) - 1)}}}"
        lines += ["", begin, r"\hline", heading, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def as_csv(variants: Sequence[Variant]) -> str:
    """A row for each variant, with a number in each cell."""
    rows = []
    for variant in variants:
        first, test = variant.runs[0], asdict(variant.comparison) if variant.comparison else {}
        row: dict[str, Any] = {
            key: value if isinstance(value, int | float | None) else _shown(value)
            for key, value in variant.settings.items()
        }
        row |= {"scored_on": first.scored_on, "of": first.kind, "runs": len(variant.runs)}
        scores = _totals(variant) | {f"{name}_f1": _type_f1(variant, name) for name in _types(variants)}
        for name, values in scores.items():
            row[name] = round(fmean(values), 4) if values else ""
            row[f"{name}_sd"] = round(stdev(values), 4) if len(values) > 1 else ""
            if name == "f1":
                row |= {
                    k: round(test[k], 4) if test else "" for k in ("difference", "low", "high", "p_value")
                }
        rows.append(row)
    return format_rows([list(rows[0]), *(row.values() for row in rows)])


FORMATS: dict[str, Callable[[Sequence[Variant]], str]] = {".txt": as_text, ".csv": as_csv, ".tex": as_latex}


def _tables(variants: Sequence[Variant]) -> list[list[Row]]:
    """The totals, and then F1 by type. The first row of each is its heading."""
    tests = ("against #1", "95% interval", "p") if any(variant.comparison for variant in variants) else ()
    totals: list[Row] = [("variant", *variants[0].settings, "runs", "precision", "recall", "F1", *tests)]
    labels = [f"#{number}" for number in range(1, len(variants) + 1)]
    for label, variant in zip(labels, variants, strict=True):
        cells = [label, *map(_shown, variant.settings.values()), str(len(variant.runs))]
        cells += map(_mean_and_spread, _totals(variant).values())
        if test := variant.comparison:
            cells += [
                f"{test.difference:+.2f}",
                f"{test.low:+.2f} to {test.high:+.2f}",
                f"{test.p_value:.3f}",
            ]
        totals.append((*cells, *[""] * (len(totals[0]) - len(cells))))

    tables = [totals]
    for start in range(0, len(variants), VARIANTS_ACROSS):
        part = slice(start, start + VARIANTS_ACROSS)
        rows = [
            (name, *(_mean_and_spread(_type_f1(variant, name)) for variant in variants[part]))
            for name in _types(variants[part])
        ]
        tables.append([("F1 by type", *labels[part]), *rows])
    return tables


def _notes(variants: Sequence[Variant]) -> list[str]:
    """What was scored, and then how to read the figures."""
    runs = [variant.runs[0] for variant in variants]
    scored = [f"{run.kind.capitalize()} of {run.scored_on}, {run.rules}" for run in runs]
    is_mixed = len(set(scored)) > 1
    notes = ["Runs that were scored differently, as the notes say" if is_mixed else scored[0]]
    notes += [f"#{number}: {what}." for number, what in enumerate(scored, 1) if is_mixed]
    if any(len(variant.runs) > 1 for variant in variants):
        notes.append("Scores are means over seeds, with the standard deviation.")
    if any(variant.comparison for variant in variants):
        notes.append("p is from a two-sided paired bootstrap over documents and seeds.")
    for number, (variant, run) in enumerate(zip(variants, runs, strict=True), 1):
        if number > 1 and not variant.comparison:
            cause = "it was scored on other gold annotations or by other rules"
            if not (run.documents and runs[0].documents):
                cause = "a run of release 0.2.0 or earlier has no counts by document"
            notes.append(f"#{number} is not tested against #1: {cause}.")
        if run.overlap and run.overlap.scored:
            notes.append(f"#{number}: {run.overlap}")
    return notes


def _totals(variant: Variant) -> dict[str, list[float]]:
    return {
        name: [getattr(run.total, name) for run in variant.runs] for name in ("precision", "recall", "f1")
    }


def _types(variants: Sequence[Variant]) -> list[str]:
    """Those that gold has. Any other has an F1 of 0, whatever the model does."""
    rows = (row for variant in variants for row in variant.runs[0].types.items())
    return sorted({name for name, counts in rows if counts.gold})


def _type_f1(variant: Variant, name: str) -> list[float]:
    return [run.types[name].f1 for run in variant.runs if name in run.types]


def _mean_and_spread(values: Sequence[float]) -> str:
    if len(values) > 1:
        return f"{fmean(values):.2f} ± {stdev(values):.2f}"
    return f"{values[0]:.2f}" if values else ""


def _shown(value: object) -> str:
    """As on the command line, but a tuned number is rounded."""
    if value is None or isinstance(value, float):
        return "default" if value is None else str(float(f"{value:.5g}"))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
