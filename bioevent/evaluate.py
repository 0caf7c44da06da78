"""`python -m bioevent.evaluate`: score a checkpoint, or any system's files."""

from dataclasses import asdict, replace
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.commands.launch import launch
from bioevent.corpora.overlap import documents_to_score
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_answers
from bioevent.formats.inputs import iter_with_answers
from bioevent.scoring.bootstrap import compare
from bioevent.scoring.counts import Counts
from bioevent.scoring.scorer import Scorer
from bioevent.settings import EvaluateSettings
from bioevent.storage import require_unused, write_json


def main(settings: EvaluateSettings) -> None:
    scorer = Scorer(settings.rules, settings.task, settings.match)
    if bool(settings.checkpoint) == bool(settings.predictions):
        raise BioeventError("give either checkpoint=PATH or predictions=DIR; see --help")
    if settings.find_entities and settings.predictions:
        raise BioeventError(
            "find_entities=true needs checkpoint=PATH; leave it out, since predictions that bring "
            "their own entities are scored on them anyway"
        )
    if settings.report:
        require_unused(Path(settings.report), "report")
    corpus = settings.corpus
    folder = settings.gold or corpus.folder("devel")
    if folder is None:
        raise BioeventError("nothing to score against; give gold=DIR, or a named corpus such as corpus=ge11")
    gold = list(
        iter_with_answers(Path(folder), corpus.given, corpus.pattern, gold=True, keep_empty=corpus.keep_empty)
    )
    if not any(document.entities for document in gold):  # A rare type may well be absent from a test set.
        corpus.check_given(gold)
    baseline = read_answers(settings.baseline, gold, corpus.given) if settings.baseline else None

    event_types = overlap = None
    if settings.predictions:
        answers = read_answers(settings.predictions, gold, corpus.given)
    else:
        from bioevent.model.extractor import load  # Scoring files needs no torch.

        extractor = load(settings.checkpoint, settings.device, parser=settings.parser, cache=True)
        gold, overlap = documents_to_score(gold, extractor.checkpoint.trained_on, settings.keep_trained)
        inputs = [replace(d, annotations=(), raw=True) for d in gold] if settings.find_entities else gold
        answers, event_types = extractor.answer(inputs, warn=False), extractor.reported_types
    if settings.event_type:
        known = sorted({event.type for document in gold for event in document.events.values()})
        if settings.event_type not in known:
            remedy = (
                f"choose one of: {', '.join(known)}" if known else "it has no events, so leave event_type out"
            )
            raise BioeventError(f"gold has no event type '{settings.event_type}'; {remedy}")
        event_types = [settings.event_type]

    report = replace(scorer.score(gold, answers, event_types), overlap=overlap)
    contents = {"corpus": corpus.name, "split": settings.gold or "devel", **report.to_dict()}
    print(f"{settings.gold or corpus.name + ' devel'}, {report.table()}")
    if baseline is not None:
        kind = next(iter(report.headlines))

        def counts(document: Document, system: dict[str, Document]) -> Counts:
            answer = {document.id: system[document.id]} if document.id in system else {}
            return scorer.score([document], answer, event_types, entities=kind == "entities").tally.total(
                kind
            )

        comparison = compare(
            *([counts(document, system) for document in gold] for system in (answers, baseline))
        )
        contents["comparison"] = {"of": kind, **asdict(comparison)}
        print(f"\n{kind.capitalize()}. {comparison}")
    if settings.report:
        write_json(Path(settings.report), contents)


if __name__ == "__main__":
    launch("evaluate", main)
