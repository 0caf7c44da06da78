"""The page that reports on a training run, with links into the viewer of its scored documents."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import get_args
from urllib.parse import unquote, urlencode

from bioevent.analysis.errors import CAUSES, trigger_confusions
from bioevent.annotation.document import Document
from bioevent.pages.comparison import Side, compare
from bioevent.pages.curves import Curve, chart, read_stages
from bioevent.pages.page import page
from bioevent.pages.viewer import fill_page, viewer_page
from bioevent.scoring.counts import Counts, Kind
from bioevent.scoring.report import Report
from bioevent.scoring.scorer import Scorer, scores_entities
from bioevent.storage import write_atomically

REPORT_PAGE = "report.html"
VIEWER_PAGE = "predictions.html"
# The columns of the logs that are drawn, with their legends, and the stages that are not event models.
SCORES = {
    f"devel/{name}_f1": f"{name}s" for name in ("event", "relation", "attribute", "trigger", "argument")
}
LOSSES = {"train/l1": "l1, triggers", "train/l2": "l2, arguments and relations"}
TOTAL_LOSS = {"train/loss": "loss"}
OTHER_STAGES = {"entity.tagger": "the entity tagger", "syntax.parser": "the parser"}


def write_run_pages(
    folder: Path,
    title: str,
    gold: Sequence[Document],
    answers: Mapping[str, Document],
    scorer: Scorer,
    report: Report,
) -> None:
    """`report` is the scorer's of these answers. The viewer takes as many documents as fit on a page."""
    # A run scores its tagger separately. The entities in its answers are then gold's, and get no verdict.
    without_entities = replace(report, tally=replace(report.tally, entities={}))
    drawn = report if scores_entities(gold, answers) else without_entities
    compared = [compare(document, answers.get(document.id), scorer, drawn) for document in gold]
    shown = len(fill_page(gold, answers)[0])
    scope = f"{shown:,} of the {len(gold):,} documents" if shown < len(gold) else "every document"
    sections = [
        _headlines(report, scope),
        _training(read_stages(folder), title),
        *(_scores(kind, report, bool(drawn.tally.types(kind))) for kind in get_args(Kind)),
        _error_classes(compared),
        _confusions(compared, report),
    ]
    subtitle = f"{report.setting}. {report.overlap or ''}".strip()
    back = f'<nav><a href="{REPORT_PAGE}">← Back to the report</a></nav>'
    pages = {
        VIEWER_PAGE: viewer_page(title, f"{subtitle} Showing {scope}.", compared[:shown], navigation=back),
        REPORT_PAGE: page(title, subtitle, f"<main>{''.join(sections)}</main>", "report.css"),
    }
    for name, markup in pages.items():
        with write_atomically(folder / name) as file:
            file.write(markup.encode())


def _headlines(report: Report, scope: str) -> str:
    tiles = [
        f'<div class="card"><span>F1 of {kind}</span><b>{counts.f1:.2f}</b>'
        f"<span>precision {counts.precision:.2f}, recall {counts.recall:.2f}</span></div>"
        for kind, counts in report.headlines.items()
    ]
    link = f"<span>Gold and predictions</span><b>Open the viewer →</b><span>{scope}</span>"
    return f'<div class="tiles">{"".join(tiles)}<a class="card" href="{VIEWER_PAGE}">{link}</a></div>'


def _training(stages: Mapping[str, Mapping[str, Curve]], scored_on: str) -> str:
    """The scores, then the losses. Stages train side by side, so their order is by name and not by time."""
    names = sorted(stages, key=lambda name: (name in OTHER_STAGES, name.partition("-seed")[0] != "all", name))
    plots = [(f"F1 on {scored_on}: {_stage_title(name)}", stages[name], SCORES) for name in names]
    for name in names:
        legends = LOSSES if LOSSES.keys() & stages[name].keys() else TOTAL_LOSS
        plots.append((f"Training loss: {_stage_title(name)}", stages[name], legends))
    figures = "".join(_figure(*plot) for plot in plots)
    body = f'<div class="figures">{figures}</div>' if figures else "<p>No losses were logged.</p>"
    return _section("Training, epoch by epoch", body)


def _stage_title(stage: str) -> str:
    name, *seed = re.split(r"-seed(?=\d+$)", stage.removesuffix(".target"))
    title = OTHER_STAGES.get(
        name, "the model of all types" if name == "all" else f"the {unquote(name)} model"
    )
    return ", seed ".join([title, *seed]) + ", on its own corpus alone" * stage.endswith(".target")


def _figure(title: str, columns: Mapping[str, Curve], legends: Mapping[str, str]) -> str:
    """Draws the columns that `legends` names, if there are any. A legend gives its curve's last value."""
    curves = {legend: columns[name] for name, legend in legends.items() if name in columns}
    if not curves:
        return ""
    keys = (
        f'<span class="key curve-{index}">{legend}: {curve[max(curve)]:.3g}</span>'
        for index, (legend, curve) in enumerate(curves.items())
    )
    caption = f"<figcaption><b>{escape(title)}</b>{''.join(keys)}</figcaption>"
    return f"<figure>{caption}{chart(curves, title)}</figure>"


def _scores(kind: Kind, report: Report, is_drawn: bool) -> str:
    def row(name: str, counts: Counts) -> list[str]:
        ratios = (_bar(f"{ratio:.1f}", ratio / 100) for ratio in (counts.precision, counts.recall))
        return [name, *ratios, f"<b>{counts.f1:.1f}</b>", f"{counts.gold:,}", f"{counts.answer:,}"]

    types = sorted(report.tally.types(kind).items(), key=lambda item: -item[1].gold)
    rows = [row(_link(name, type=name) if is_drawn else escape(name), counts) for name, counts in types]
    sums = {"all": report.tally.total(kind)} | (report.relation_distances if kind == "relations" else {})
    rows += [row(f"<b>{name.replace('_', ' ')}</b>", counts) for name, counts in sums.items()]
    table = _table(["type", "precision", "recall", "F1", "gold", "predicted"], rows)
    return _section(kind.capitalize(), table) if types else ""


def _error_classes(compared: Sequence[tuple[Side, Side]]) -> str:
    outcomes = (outcome for sides in compared for side in sides for outcome in side.outcomes.values())
    errors = Counter((outcome["error"], outcome["verdict"]) for outcome in outcomes if "error" in outcome)
    if not errors:
        return ""
    most = max(errors.values())
    rows = [
        [
            f"{_link(name, error=name)}<small>{meaning}</small>",
            *(_bar(f"{errors[name, v]:,}", errors[name, v] / most, v) for v in ("missed", "spurious")),
        ]
        for name, meaning in CAUSES.items()
        if errors[name, "missed"] or errors[name, "spurious"]
    ]
    return _section("Causes of errors", _table(["first cause", "missed events", "spurious events"], rows))


def _confusions(compared: Sequence[tuple[Side, Side]], report: Report) -> str:
    """A row for each type rather than a matrix, which 40 types would make unreadable."""
    pairs: Counter[tuple[str | None, str | None]] = Counter()
    for gold, answer in compared:
        pairs.update(trigger_confusions(gold.document, answer.document))
    scored = report.tally.events
    mistaken = [(a, b, count) for (a, b), count in pairs.most_common() if a and b and a != b]
    names = {*scored, *(gold_type for gold_type, predicted, _ in mistaken if predicted in scored)}
    rows = []
    for name in sorted(names, key=lambda name: (-pairs[name, name], name)):
        counts = (pairs[name, name], pairs[name, None], pairs[None, name])
        others = (f"{escape(b)}&nbsp;<b>{n}</b>" for a, b, n in mistaken if a == name and {a, b} & {*scored})
        rows.append([escape(name), *(f"{n:,}" if name in scored else "" for n in counts), ", ".join(others)])
    table = _table(["gold trigger", "found", "missed", "spurious", "taken for"], rows)
    return _section("Trigger confusions", f'<div class="confusions">{table}</div>') if rows else ""


def _section(heading: str, body: str) -> str:
    return f'<section class="card"><h2>{heading}</h2>{body}</section>\n'


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are markup."""
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _bar(figure: str, share: float, tone: str = "") -> str:
    return f'<span class="bar {tone}" style="--share:{share:.1%}">{figure}</span>'


def _link(text: str, **filters: str) -> str:
    return f'<a href="{VIEWER_PAGE}#{escape(urlencode(filters))}">{escape(text)}</a>'
