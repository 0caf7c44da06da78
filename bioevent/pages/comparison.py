"""Gold beside a system's answer, with what the scorer and the error analysis made of each annotation."""

from collections.abc import Mapping
from typing import NamedTuple

from bioevent.analysis.errors import classify_errors
from bioevent.annotation.document import Document
from bioevent.scoring.report import Report
from bioevent.scoring.scorer import Scorer
from bioevent.scoring.verdicts import Verdict


class Side(NamedTuple):
    """By id, a scored annotation's "verdict", and a wrong event's "error" class."""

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

    def side(
        document: Document, judged: Mapping[str, Verdict], wrong: str, causes: Mapping[str, str]
    ) -> Side:
        return Side(document, {id: outcome(verdict, wrong, causes.get(id)) for id, verdict in judged.items()})

    return (
        side(gold, verdicts.gold, "missed", errors.missed),
        side(answer, verdicts.answer, "spurious", errors.spurious),
    )
