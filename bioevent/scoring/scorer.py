"""Scores answers against gold as the shared tasks' official tools do."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from bioevent.annotation.document import Document
from bioevent.annotation.given import has_entities_alone
from bioevent.errors import BioeventError
from bioevent.formats.common.arguments import as_documents
from bioevent.scoring import exact, general, genia
from bioevent.scoring.counts import Counts, Tally
from bioevent.scoring.items import invalid
from bioevent.scoring.report import Report
from bioevent.scoring.verdicts import Verdicts

log = logging.getLogger(__name__)

RULES = {"genia": genia.judge, "general": general.judge}
TASKS = (1, 2, 3)
MATCHES = ("approximate", "strict")


@dataclass(frozen=True)
class Scorer:
    """`docs/scoring.md` says what each of the `rules`, `task` and `match` values means."""

    rules: str = "general"
    task: int = 2
    match: str = "approximate"

    def __post_init__(self) -> None:
        for name, valid in (("rules", tuple(RULES)), ("task", TASKS), ("match", MATCHES)):
            if (value := getattr(self, name)) not in valid:
                raise BioeventError(f"{name}={value!r} is not valid; choose from {_listing(valid)}")

    def judge(self, gold: Document, answer: Document, entities: bool = False) -> Verdicts:
        """Which events, modifications, relations and attributes of one document matched.

        With `entities`, entities are judged too. `scores_entities` says whether they should be.
        """
        if answer.text != gold.text:
            cause = f"the text differs from that of gold document {gold.id}"
            raise invalid(answer, cause, "predict from gold's own text, so that offsets can be compared")
        verdicts = RULES[self.rules](gold, answer, self.task, self.match == "approximate")
        verdicts |= exact.judge_relations(gold, answer) | exact.judge_attributes(gold, answer)
        return verdicts | exact.judge_entities(gold, answer) if entities else verdicts

    def score(
        self,
        gold: Iterable[Document],
        answers: Iterable[Document] | Mapping[str, Document],
        event_types: Collection[str] | None = None,
        entities: bool | None = None,
    ) -> Report:
        """Answers are paired with gold by document id. Everything in a document without one is missed.

        With `event_types` the report covers those types, and no relations or attributes. Modification types
        may be among them. `entities` says whether to score entities; by default `scores_entities` decides.
        """
        gold = list(as_documents(gold, "gold", unique=False))
        if not isinstance(answers, Mapping):
            answers = {answer.id: answer for answer in as_documents(answers, "answers")}
        if extra := answers.keys() - {document.id for document in gold}:
            cause = f"there is no gold document {min(extra)}"
            raise invalid(answers[min(extra)], cause, "remove this answer or add its gold document")
        if unannotated := {document.id for document in gold if document.raw and not document.annotations}:
            log.warning("Left out %d gold document(s) that are not annotated.", len(unannotated))
            gold = [document for document in gold if document.id not in unannotated]
            answers = {id: answer for id, answer in answers.items() if id not in unannotated}

        is_genia = self.rules == "genia"
        if entities is None:
            entities = scores_entities(gold, answers)
        tally, left_out, skipped = Tally(), set[str](), 0
        for document in gold:
            answer = answers.get(document.id) or Document(document.id, document.text)
            verdicts = self.judge(document, answer, entities)
            tally += verdicts.tally()
            if is_genia:
                skipped += genia.skips(document, answer)
                left_out |= genia.unofficial_types(verdicts)
        report = Report(
            self.rules,
            self.task,
            self.match,
            tally,
            documents=len(gold),
            missing_answers=sum(document.id not in answers for document in gold),
            scores_modifications=not is_genia or self.task == 3,
            skipped_documents=skipped,
            left_out_types=frozenset(left_out),
        )
        return report if event_types is None else _narrow(report, event_types)


def scores_entities(gold: Sequence[Document], answers: Mapping[str, Document]) -> bool:
    """Whether to score entities. Those that were only copied from gold would score 100 for nothing.

    If the system found them in one document, all are scored, since a perfectly tagged one looks like a copy.
    """
    return has_entities_alone([*gold, *answers.values()]) or any(
        exact.found_entities(document, answers[document.id]) for document in gold if document.id in answers
    )


def _narrow(report: Report, names: Collection[str]) -> Report:
    """The report for these types only. A named event type keeps its row even if it never occurs."""
    events, modifications = report.tally.events, report.tally.modifications
    modification_types = {*modifications, *genia.MODIFICATION_TYPES} - events.keys()
    kept = Tally(
        {name: events.get(name, Counts()) for name in sorted(names) if name not in modification_types},
        {name: counts for name, counts in modifications.items() if name in names},
        entities=report.tally.entities,
    )
    if report.rules == "genia" and (unknown := sorted(kept.events.keys() - genia.EVENT_TYPES)):
        raise BioeventError(
            f"rules=genia cannot score {_listing(unknown)}; "
            f"use rules=general or choose from {_listing(genia.EVENT_TYPES)}"
        )
    return replace(
        report, tally=kept, scores_modifications=bool(kept.modifications), left_out_types=frozenset()
    )


def _listing(values: Collection[object]) -> str:
    return ", ".join(map(str, values))
