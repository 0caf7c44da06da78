"""The settings that name documents mean the same in every command: `corpus=`, `split=` and `gold=`."""

import logging
from collections.abc import Sequence
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.corpora.corpus import Corpus
from bioevent.errors import BioeventError
from bioevent.experiments.runs import SavedRun
from bioevent.formats.common.problems import first_few
from bioevent.formats.folder import read_answers
from bioevent.formats.inputs import iter_with_answers
from bioevent.scoring.exact import comparable_answers
from bioevent.settings import CONF, EvaluateSettings, ViewSettings
from bioevent.storage import as_paths, is_run

log = logging.getLogger(__name__)

NOT_FOR_ANNOTATORS = (
    *("input", "checkpoint", "predictions", "baseline", "gold", "split"),
    *("event_type", "find_entities"),
)


def choose_source(key: str, path: str | None, corpus: Corpus, split: str | None, purpose: str) -> Path:
    """The `path` that the setting `key` names, or else a split of the corpus, by default devel."""
    if path and split:
        raise BioeventError(f"split= chooses a part of corpus=NAME; leave it out, or leave {key}= out")
    require_source(key, path, corpus, purpose)
    if path:
        return Path(path)
    if folder := corpus.folder(split or "devel"):
        return folder
    raise BioeventError(f"corpus={corpus.name} has no {split or 'devel'} split; give split= or {key}=PATH")


def require_source(key: str, path: str | None, corpus: Corpus, purpose: str) -> None:
    if path and not Path(path).exists() and path in (file.stem for file in CONF.glob("corpus/*.yaml")):
        raise BioeventError(f"{path}: no such file or folder; for the named corpus, write corpus={path}")
    if not path and corpus.name == "custom" and not (corpus.train or corpus.devel):
        raise BioeventError(f"nothing to {purpose}; give {key}=PATH, or a named corpus such as corpus=ge11")


def read_gold(path: Path, corpus: Corpus) -> list[Document]:
    return list(
        iter_with_answers(path, corpus.given, corpus.pattern, gold=True, keep_empty=corpus.keep_empty)
    )


def read_predictions(
    path: str, gold: Sequence[Document], corpus: Corpus
) -> tuple[list[Document], dict[str, Document], SavedRun | None]:
    """The gold to score on, the answers, and the run that gave them if `path` is a run's folder.

    A run answers every document that it is scored on. It may have trained on the rest, which are left out.
    """
    run = SavedRun.read(Path(path)) if is_run(Path(path)) else None
    answers = read_answers(path, gold, corpus.given)
    scored = [document for document in gold if document.id in answers or not run]
    if len(scored) < len(gold):
        log.warning("Left out %d gold document(s) that %s was not scored on.", len(gold) - len(scored), path)
    return scored, comparable_answers(scored, answers), run


def read_annotators(settings: EvaluateSettings | ViewSettings) -> tuple[list[Document], list[Document]]:
    """Each annotator's version of the documents that both have annotated, in the same order."""
    if others := [f"{key}=" for key in NOT_FOR_ANNOTATORS if getattr(settings, key, None)]:
        raise BioeventError(
            f"annotators= compares two folders with each other; leave out {', '.join(others)}"
        )
    paths, corpus = as_paths(settings.annotators), settings.corpus
    if len(paths) != 2:
        raise BioeventError("annotators= takes two folders; write it like 'annotators=[anna,ben]'")
    first, second = (
        {d.id: d for d in read_gold(path, corpus) if d.annotations or not d.raw} for path in paths
    )
    if not (shared := [id for id in first if id in second]):
        raise BioeventError(
            f"{paths[0]} and {paths[1]} have annotated no document of the same name; "
            "give folders whose files are named and nested alike"
        )
    if changed := [id for id in shared if first[id].text != second[id].text]:
        raise BioeventError(
            f"{paths[0]} and {paths[1]} have different texts of {first_few(changed)}, so offsets cannot be "
            "compared; annotate copies of the same .txt files"
        )
    if alone := sorted(first.keys() ^ second.keys()):
        log.warning("Left out %d document(s) that only one has annotated: %s", len(alone), first_few(alone))
    return [first[id] for id in shared], [second[id] for id in shared]
