"""`python -m bioevent.evaluate`: score a checkpoint, or any system's files."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from omegaconf import DictConfig

from bioevent.annotation.document import Document
from bioevent.commands.config import to_settings
from bioevent.commands.launch import launch
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_answers, read_folder
from bioevent.scoring.bootstrap import compare
from bioevent.scoring.counts import Counts
from bioevent.scoring.scorer import Scorer
from bioevent.settings import EvaluateSettings
from bioevent.storage import require_unused, write_json


def main(config: DictConfig) -> None:
    settings = to_settings(config, EvaluateSettings)
    scorer = Scorer(settings.rules, settings.task, settings.match)
    if bool(settings.checkpoint) == bool(settings.predictions):
        raise BioeventError("give either checkpoint=PATH or predictions=DIR; see --help")
    if settings.report:
        require_unused(Path(settings.report), "report")
    corpus = settings.corpus
    folder = settings.gold or corpus.folder("devel")
    if folder is None:
        raise BioeventError("nothing to score against; give gold=DIR, or a named corpus such as corpus=ge11")
    gold = read_folder(folder, given_types=corpus.given, pattern=corpus.pattern)
    if not any(document.entities for document in gold):  # A rare type may well be absent from a test set.
        corpus.check_given(gold)
    baseline = read_answers(settings.baseline, gold, corpus.given) if settings.baseline else None

    event_types = None
    if settings.predictions:
        answers = read_answers(settings.predictions, gold, corpus.given)
    else:
        from bioevent.extraction.extractor import Extractor  # Scoring files needs no torch.

        extractor = Extractor.load(settings.checkpoint, settings.parser, settings.device)
        answers, event_types = extractor.answer(gold), extractor.reported_types
    if settings.event_type:
        known = sorted({event.type for document in gold for event in document.events.values()})
        if settings.event_type not in known:
            raise BioeventError(
                f"gold has no event type '{settings.event_type}'; choose one of: {', '.join(known)}"
            )
        event_types = [settings.event_type]

    report = scorer.score(gold, answers, event_types)
    contents = {"corpus": corpus.name, "split": settings.gold or "devel", **report.to_dict()}
    print(f"{settings.gold or corpus.name + ' devel'}, {report.table()}")
    if baseline is not None:
        comparison = compare(*(_by_document(scorer, gold, side, event_types) for side in (answers, baseline)))
        contents["comparison"] = asdict(comparison)
        print(f"\n{comparison}")
    if settings.report:
        write_json(Path(settings.report), contents)


def _by_document(
    scorer: Scorer, gold: Sequence[Document], answers: dict[str, Document], event_types: list[str] | None
) -> list[Counts]:
    return [
        scorer.score(
            [document], {document.id: answers[document.id]} if document.id in answers else {}, event_types
        ).events
        for document in gold
    ]


if __name__ == "__main__":
    launch("evaluate", main)
