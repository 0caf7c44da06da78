"""How far two annotators agree, as F1 by type."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import get_args

from bioevent.annotation.document import Document
from bioevent.scoring.counts import Counts, Kind, Tally
from bioevent.scoring.report import Report, Row, align
from bioevent.scoring.scorer import Scorer


def score_agreement(scorer: Scorer, first: Sequence[Document], second: Sequence[Document]) -> Report:
    """The report's `gold` counts are the first annotator's, and its `answer` counts the second's.

    The rules treat gold and answers differently. So each annotator is scored as the answer to the other,
    and their order makes no difference to F1.
    """
    of_first, of_second = (
        scorer.score(second, first, entities=True),
        scorer.score(first, second, entities=True),
    )
    parts = []
    for part in fields(Tally):
        left, right = (getattr(report.tally, part.name) for report in (of_first, of_second))
        rows = {
            name: (left.get(name, Counts()), right.get(name, Counts())) for name in sorted({*left, *right})
        }
        parts.append(
            {
                name: Counts(a.answer, a.answer_matched, b.answer, b.answer_matched)
                for name, (a, b) in rows.items()
            }
        )
    return replace(of_second, tally=Tally(*parts))


def agreement_table(report: Report) -> str:
    def row(name: str, counts: Counts) -> Row:
        numbers = (counts.gold, counts.gold_matched, counts.answer, counts.answer_matched)
        return (name, *map(str, numbers), f"{counts.f1:.2f}")

    blocks: list[list[Row]] = [[("type", "first", "agreed", "second", "agreed", "F1")]]
    for kind in get_args(Kind):
        if types := report.tally.types(kind):
            blocks += [[row(*item) for item in types.items()], [row(f"all {kind}", report.tally.total(kind))]]
    return "\n".join(
        [f"{report.setting}. Documents in common: {report.documents}", "", align(blocks), *report.notes()]
    )
