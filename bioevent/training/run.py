"""A whole training run, and the folder that it writes."""

import logging
import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import asdict, replace
from functools import reduce
from operator import add
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from pytorch_lightning.utilities import rank_zero_only

from bioevent.annotation.document import Document
from bioevent.corpora.splits import Split, cut_short, make_splits
from bioevent.errors import BioeventError, Interrupted
from bioevent.experiments.runs import flatten, save_answers, scored_types
from bioevent.formats.common.files import create_files
from bioevent.model.checkpoint import FILE_NAME, Checkpoint, load_checkpoint, save_checkpoint
from bioevent.model.devices import choose_device, count_cores, one_thread
from bioevent.model.extractor import load
from bioevent.pages.report import write_run_pages
from bioevent.scoring.bootstrap import count_by_document
from bioevent.scoring.exact import comparable_answers
from bioevent.scoring.report import Report
from bioevent.scoring.scorer import Scorer
from bioevent.settings import TrainerSettings, TrainSettings
from bioevent.storage import CONFIG_FILE, PARTIAL, REPORT_FILE, require_unused, sole_writer, write_json
from bioevent.training.fitting import RESUME_FILE
from bioevent.training.recipe import Recipe
from bioevent.training.stages import Stages, folder_name
from bioevent.training.tracking import Tracker
from bioevent.workers import Workers

log = logging.getLogger(__name__)

FAST_DEV_RUN_DOCUMENTS = 5


def train(settings: TrainSettings) -> Report | None:
    """Train, save and score. Of several processes, only the first writes files and returns the report."""
    assert settings.output
    output = Path(settings.output)
    is_first = _is_first_process(settings.trainer)
    if is_first and not settings.resume:
        require_unused(output, folder=True)
    tracker = Tracker(settings.trainer, output) if is_first else None
    if settings.trainer.fast_dev_run:
        with TemporaryDirectory() as temporary:
            try:
                report = _train(settings, Path(temporary), is_first, tracker=None)
            except Interrupted as stop:  # Without the advice to resume.
                raise Interrupted(stop.signal_number) from None
        log.info("Every step ran. A fast_dev_run keeps no files, and its score means nothing:")
        return report
    with sole_writer(output) if is_first else nullcontext():
        return _train(settings, output, is_first, tracker)


def _train(settings: TrainSettings, output: Path, is_first: bool, tracker: Tracker | None) -> Report | None:
    if is_first and (output / REPORT_FILE).exists():
        raise BioeventError(f"another run has just finished in {output}; there is nothing left to do")
    scorer = Scorer(settings.corpus.rules, settings.corpus.task, "approximate")
    start = load_checkpoint(settings.init) if settings.init else Checkpoint([])
    splits = make_splits(settings.corpus, settings.folds, start.trained_on, settings.score_on == "devel")
    if settings.trainer.fast_dev_run:  # Parsing a whole corpus would take minutes.
        splits = [cut_short(split, FAST_DEV_RUN_DOCUMENTS) for split in splits]
    plans = [_wanted_types(settings.event_type, split.train, scorer) for split in splits]

    reports, answers = list[Report](), dict[str, Document]()
    with ExitStack() as tracking:
        with _workers(settings, start) as workers:
            for fold, (split, wanted) in enumerate(zip(splits, plans, strict=True), 1):
                recipe = Recipe.prepare(settings, split, start, workers)
                folder = output / f"fold-{fold}" if settings.folds else output
                if not is_first:
                    Stages(recipe, scorer, folder / "logs", workers).train_models(wanted)
                    continue
                if fold == 1 and not settings.resume:
                    _claim(output, recipe.settings)
                with _logged_and_resumable(output):
                    if fold == 1 and tracker:
                        tracking.enter_context(tracker.following(flatten(_config(recipe.settings))))
                    checkpoint = Stages(recipe, scorer, folder / "logs", workers).train_models(wanted)
                    if len(wanted) > 1:
                        _save_each_type(checkpoint, wanted, folder)
                    report, found = _save_and_score(checkpoint, folder, split, scorer, settings)
                reports.append(report)
                answers |= found
        if not is_first:
            return None
        report = reduce(add, reports)
        _finish(output, settings, splits, scorer, answers, report)
        if tracker:
            tracker.send_scores(report)
    return report


def _finish(
    output: Path,
    settings: TrainSettings,
    splits: Sequence[Split],
    scorer: Scorer,
    answers: dict[str, Document],
    report: Report,
) -> None:
    """Writes the answers and the report of all folds together. The report marks the run as finished."""
    gold = [document for split in splits for document in split.devel]
    counts = count_by_document(scorer, gold, answers, scored_types(settings.event_type), report.main_kind)
    save_answers(output, answers.values(), {d.id: row for d, row in zip(gold, counts, strict=True)})
    scored_on = f"train, {settings.folds} folds pooled" if settings.folds else splits[0].name
    write_json(output / REPORT_FILE, {"corpus": settings.corpus.name, "split": scored_on, **report.to_dict()})
    for leftover in [*output.rglob(RESUME_FILE), *output.rglob(f"{PARTIAL}*")]:
        leftover.unlink()
    if not settings.trainer.fast_dev_run:
        log.info("The run's files are in %s. Its score on %s %s:", output, settings.corpus.name, scored_on)


@contextmanager
def _workers(settings: TrainSettings, start: Checkpoint) -> Iterator[Workers]:
    """A core for each network. They take turns on a GPU, under DDP, and if a transformer needs all cores."""
    hardware = settings.trainer
    has_transformer = settings.model.transformer or any(m.network.settings.transformer for m in start.models)
    if (
        has_transformer
        or choose_device(hardware.accelerator) != "cpu"
        or hardware.devices * hardware.num_nodes > 1
    ):
        yield Workers()
    else:
        with Workers(count_cores(settings.cores), warm_up=_import_all) as workers, one_thread():
            yield workers


def _import_all() -> None:
    """To find this function, a worker imports this module, and with it torch and Lightning."""


def _is_first_process(hardware: TrainerSettings) -> bool:
    """Lightning's rank is the local one until it has started the processes, so the node counts too."""
    is_alone = hardware.devices * hardware.num_nodes == 1
    return is_alone or (getattr(rank_zero_only, "rank", 0) == 0 and os.environ.get("NODE_RANK", "0") == "0")


def _wanted_types(event_type: str, documents: Sequence[Document], scorer: Scorer) -> list[list[str]]:
    """The event types of each model that the run is to make."""
    known = sorted({event.type for document in documents for event in document.events.values()})
    if event_type == "all":
        return [known]
    if not known:
        raise BioeventError(
            "the training documents have no events, so there is no type to choose; use event_type=all"
        )
    if event_type == "each":
        return [[name] for name in known]
    if event_type not in known:
        raise BioeventError(
            f"the training documents have no event type '{event_type}'; "
            f"choose all, each or one of: {', '.join(known)}"
        )
    scorer.score([], {}, [event_type])  # Fails now, not after training, if these rules cannot score the type.
    return [[event_type]]


def _claim(output: Path, settings: TrainSettings) -> None:
    """Of two runs that race for one folder, only one can create its config."""
    create_files({output / CONFIG_FILE: yaml.safe_dump(_config(settings), sort_keys=False)})


def _config(settings: TrainSettings) -> dict[str, Any]:
    return {key: value for key, value in asdict(settings).items() if key != "other_corpora"}


def _save_each_type(checkpoint: Checkpoint, wanted: Sequence[list[str]], folder: Path) -> None:
    for event_types in wanted:
        members = [model for model in checkpoint.models if model.event_types == event_types]
        save_checkpoint(replace(checkpoint, models=members), folder / folder_name(event_types[0]) / FILE_NAME)


def _save_and_score(
    checkpoint: Checkpoint, folder: Path, split: Split, scorer: Scorer, settings: TrainSettings
) -> tuple[Report, dict[str, Document]]:
    """The score is that of the saved file, through the code that `evaluate` and `predict` use."""
    save_checkpoint(checkpoint, folder / FILE_NAME)
    own_parser = replace(settings.parser, package=None)
    extractor = load(folder / FILE_NAME, settings.trainer.accelerator, parser=own_parser)
    tagged = {d.id: d for d in extractor.tagger.find(split.devel)} if extractor.tagger else {}
    answers = extractor.answer(split.devel, warn=False) if extractor.ensembles else tagged
    answers = comparable_answers(split.devel, answers)
    report = replace(scorer.score(split.devel, answers, extractor.reported_types), overlap=split.overlap)
    if tagged:  # The tagger is scored beside the rest, which keeps the given entities.
        entities = scorer.score(split.devel, tagged, entities=True).tally.entities
        report = replace(report, tally=replace(report.tally, entities=entities))
    scores = ", ".join(f"{kind} F1 {counts.f1:.2f}" for kind, counts in report.headlines.items())
    log.info("%s %s, %s: %s. %s", settings.corpus.name, split.name, report.setting, scores, split.overlap)
    write_run_pages(folder, f"{settings.corpus.name} {split.name}", split.devel, answers, scorer, report)
    if settings.folds:
        write_json(
            folder / REPORT_FILE, {"corpus": settings.corpus.name, "split": split.name, **report.to_dict()}
        )
    if split.name != "devel" and not split.overlap.scored:
        (folder / "held-out.list").write_text("".join(f"{d.id}\n" for d in split.devel), encoding="utf-8")
    return report, answers


@contextmanager
def _logged_and_resumable(output: Path) -> Iterator[None]:
    handler = logging.FileHandler(output / "train.log", encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logger = logging.getLogger("bioevent")
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(level or logging.INFO)  # Called from Python, the log file would hold only warnings.
    hint = (
        f"go on from the last finished epoch with: python -m bioevent.train resume={shlex.quote(str(output))}"
    )
    try:
        yield
    except Interrupted as interruption:
        raise Interrupted(interruption.signal_number, hint) from None
    except OSError as error:
        raise BioeventError(
            f"{error.filename or output}: {error.strerror}; put that right, then {hint}"
        ) from error
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        with suppress(OSError):
            handler.close()
