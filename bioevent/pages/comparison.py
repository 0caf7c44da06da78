"""Labels the annotations of gold and of an answer with their verdicts and error classes, for the viewer."""

from typing import NamedTuple

from bioevent.analysis.errors import classify_errors
from bioevent.annotation.document import Document
from bioevent.scoring.report import Report
from bioevent.scoring.scorer import Scorer
from bioevent.scoring.verdicts import Verdict


class Side(NamedTuple):
    """Gold or the answer. `outcomes` has, by annotation id, a "verdict" and perhaps an "error" class."""

    document: Document
    outcomes: dict[str, dict[str, str]]


def compare(gold: Document, answer: Document | None, scorer: Scorer, report: Report) -> tuple[Side, Side]:
    """Whatever is in none of the report's counts is "unscored", so that the page and the report agree."""
    answer = answer or Document(gold.id, gold.text)
    verdicts = scorer.judge(gold, answer, entities=bool(report.tally.entities))
    errors = classify_errors(gold, answer, verdicts)

    def outcome(verdict: Verdict, wrong: str, error: str | None) -> dict[str, str]:
        if not verdict.counted or verdict.type not in report.tally.types(verdict.kind):
            return {"verdict": "unscored"}
        return {"verdict": "right" if verdict.matched else wrong} | ({"error": error} if error else {})

    return (
        Side(gold, {id: outcome(v, "missed", errors.missed.get(id)) for id, v in verdicts.gold.items()}),
        Side(
            answer, {id: outcome(v, "spurious", errors.spurious.get(id)) for id, v in verdicts.answer.items()}
        ),
    )
