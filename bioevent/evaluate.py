"""`python -m bioevent.evaluate`: score a checkpoint, or any system's files."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from bioevent.annotation.document import Document
from bioevent.commands.launch import launch
from bioevent.commands.sources import choose_source, read_annotators, read_gold, read_predictions
from bioevent.corpora.overlap import documents_to_score
from bioevent.errors import BioeventError
from bioevent.scoring.agreement import agreement_table, score_agreement
from bioevent.scoring.bootstrap import compare, count_by_document
from bioevent.scoring.exact import comparable_answers
from bioevent.scoring.scorer import Scorer
from bioevent.settings import EvaluateSettings
from bioevent.storage import require_unused, write_json


def main(settings: EvaluateSettings) -> None:
    scorer = Scorer(settings.rules, settings.task, settings.match)
    if settings.report:
        require_unused(Path(settings.report), "report")
    contents = _score_annotators(settings, scorer) if settings.annotators else _score_system(settings, scorer)
    if settings.report:
        write_json(Path(settings.report), contents)


def _score_annotators(settings: EvaluateSettings, scorer: Scorer) -> dict[str, Any]:
    report = score_agreement(scorer, *read_annotators(settings))
    first, second = map(str, settings.annotators)
    print(f"Agreement of {first} (first) and {second} (second), {agreement_table(report)}")
    return {"annotators": [first, second], **report.to_dict()}


def _score_system(settings: EvaluateSettings, scorer: Scorer) -> dict[str, Any]:
    if bool(settings.checkpoint) == bool(settings.predictions):
        raise BioeventError("give either checkpoint=PATH or predictions=DIR; see --help")
    if settings.find_entities and settings.predictions:
        raise BioeventError(
            "find_entities=true needs checkpoint=PATH; leave it out, since predictions that bring "
            "their own entities are scored on them anyway"
        )
    corpus, split = settings.corpus, settings.split or "devel"
    gold = read_gold(choose_source("gold", settings.gold, corpus, settings.split, "score against"), corpus)
    if not any(document.entities for document in gold):  # A rare type may well be absent from a test set.
        corpus.check_given(gold)
    baseline = baseline_run = None
    if settings.baseline:
        gold, baseline, baseline_run = read_predictions(settings.baseline, gold, corpus)

    if settings.predictions:
        gold, answers, run = read_predictions(settings.predictions, gold, corpus)
        event_types, overlap = (run.event_types, run.overlap) if run else (None, None)
    else:
        from bioevent.model.extractor import load  # Scoring files needs no torch.

        extractor = load(settings.checkpoint, settings.device, parser=settings.parser, cache=True)
        gold, overlap = documents_to_score(gold, extractor.checkpoint.trained_on, settings.keep_trained)
        inputs = [replace(d, annotations=(), raw=True) for d in gold] if settings.find_entities else gold
        answers = comparable_answers(gold, extractor.answer(inputs, warn=False))
        event_types = extractor.reported_types
    if settings.event_type:
        event_types = [_known_type(settings.event_type, gold)]
    if baseline_run and (its_types := baseline_run.event_types) and its_types != event_types:
        raise BioeventError(
            f"the baseline is a model of one type; compare on that type, with event_type={its_types[0]}"
        )

    report = replace(scorer.score(gold, answers, event_types), overlap=overlap)
    contents = {"corpus": corpus.name, "split": settings.gold or split, **report.to_dict()}
    print(f"{settings.gold or f'{corpus.name} {split}'}, {report.table()}")
    if baseline is not None:
        kind = report.main_kind
        ours, theirs = (
            count_by_document(scorer, gold, each, event_types, kind) for each in (answers, baseline)
        )
        comparison = compare([ours], [theirs])
        contents["comparison"] = {"of": kind, **asdict(comparison)}
        print(f"\n{kind.capitalize()}. {comparison}")
        if baseline_run and baseline_run.overlap and baseline_run.overlap.scored:
            contents["comparison"]["baseline_training_overlap"] = baseline_run.overlap._asdict()
            print(f"The baseline is {baseline_run.overlap}")
    return contents


def _known_type(event_type: str, gold: list[Document]) -> str:
    known = sorted({event.type for document in gold for event in document.events.values()})
    if event_type not in known:
        remedy = (
            f"choose one of: {', '.join(known)}" if known else "it has no events, so leave event_type out"
        )
        raise BioeventError(f"gold has no event type '{event_type}'; {remedy}")
    return event_type


if __name__ == "__main__":
    launch("evaluate", main)
