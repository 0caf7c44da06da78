"""Pairs the documents of a corpus with the answers that a cross-validated run saved for them."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.errors import BioeventError
from bioevent.experiments.runs import SavedRun
from bioevent.formats.common.problems import first_few
from bioevent.formats.jsonl import read_jsonl_answers
from bioevent.storage import PREDICTIONS_FILE, is_run

log = logging.getLogger(__name__)

REMEDY = "give the output= folder of bioevent train with folds=5 on these documents"


def read_cross_validation(folder: Path) -> SavedRun:
    if not is_run(folder):
        raise BioeventError(f"{folder} is not a run's folder; {REMEDY}")
    run = SavedRun.read(folder)
    if not run.settings.get("folds"):
        raise BioeventError(f"the run in {folder} is not cross-validated; {REMEDY}")
    return run


def held_out_answers(run: SavedRun, splits: Mapping[str, list[Document]]) -> list[tuple[Document, Document]]:
    """Each gold document with its answer. Its annotations may have changed since, but not its text."""
    answers = read_jsonl_answers(run.folder / PREDICTIONS_FILE, {}, None)
    # The run may have read the folder above the splits. Its ids then begin with their names.
    gold = {f"{name}/{document.id}": document for name in splits for document in splits[name]}
    if gold.keys().isdisjoint(answers):
        gold = {document.id: document for document in splits.get("train") or gold.values()}
    if all(document.raw for document in gold.values()):
        raise BioeventError("these texts have no annotations to search for slips; give the annotated corpus")
    if not (shared := [id for id in gold if id in answers]):
        raise BioeventError(f"the run in {run.folder} has answered none of these documents; {REMEDY}")
    if changed := [id for id in shared if gold[id].text.rstrip() != answers[id].text.rstrip()]:
        raise BioeventError(
            f"the run in {run.folder} read another text of {first_few(changed)}, so offsets cannot be "
            "compared; cross-validate again, or restore the text"
        )
    if new := [id for id in gold if id not in answers]:
        message = "Not searched for slips: %d document(s) that the run has not answered (%s)."
        log.warning(message, len(new), first_few(new))
    return [(gold[id], replace(answers[id], text=gold[id].text)) for id in shared]
