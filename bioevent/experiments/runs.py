"""A finished run's folder: its settings, scores and predictions, read without torch or the corpus."""

import csv
import io
import json
import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any

import yaml

from bioevent.annotation.document import Document
from bioevent.corpora.overlap import Overlap
from bioevent.errors import BioeventError
from bioevent.formats.jsonl import format_record
from bioevent.scoring.counts import Counts, Kind
from bioevent.scoring.report import TYPE_KEYS
from bioevent.storage import (
    CONFIG_FILE,
    PREDICTIONS_FILE,
    REPORT_FILE,
    is_run,
    require_existing,
    write_atomically,
)

log = logging.getLogger(__name__)

COUNTS_FILE = "document-counts.csv"
COUNT_NAMES = [field.name for field in fields(Counts)]


@dataclass(frozen=True)
class SavedRun:
    """`total`, `types` and `documents` count the run's main `kind` of annotation, the first in its report.

    `settings` are by dotted name. A run of release 0.2.0 or earlier has no `documents`.
    """

    folder: Path
    settings: dict[str, Any]
    scored_on: str
    rules: str
    overlap: Overlap | None
    kind: Kind
    total: Counts
    types: dict[str, Counts]
    documents: dict[str, Counts]

    @classmethod
    def read(cls, folder: Path) -> "SavedRun":
        if not (folder / REPORT_FILE).is_file():
            raise BioeventError(f"the run in {folder} has not finished; go on with it with train resume=")
        try:
            report = json.loads((folder / REPORT_FILE).read_bytes())
            others = [kind for kind in TYPE_KEYS if kind in report]
            kind: Kind = others[0] if others and not report["types"] else "events"
            return cls(
                folder,
                flatten(yaml.safe_load((folder / CONFIG_FILE).read_bytes())),
                f"{report['corpus']} {report['split']}",
                f"{report['rules']} rules, task {report['task']}, {report['match']} matching",
                Overlap(**report["training_overlap"]) if "training_overlap" in report else None,
                kind,
                _counts(report[kind]),
                {name: _counts(row) for name, row in report[TYPE_KEYS.get(kind, "types")].items()},
                _read_documents(folder / COUNTS_FILE),
            )
        except (ValueError, KeyError, TypeError, AttributeError, csv.Error, yaml.YAMLError):
            raise BioeventError(
                f"{folder}: {CONFIG_FILE}, {REPORT_FILE} or {COUNTS_FILE} is not as the run wrote it; "
                "restore it, or leave this run out"
            ) from None

    @property
    def event_types(self) -> list[str] | None:
        return scored_types(self.settings.get("event_type", "all"))


def scored_types(event_type: str) -> list[str] | None:
    """The types that a run with this `event_type=` is scored on. None means all."""
    return None if event_type in ("all", "each") else [event_type]


def save_answers(folder: Path, answers: Iterable[Document], counts: Mapping[str, Counts]) -> None:
    """The predictions for the scored documents, and each document's counts for a paired test."""
    table = io.StringIO()
    csv.writer(table).writerows(
        [["document", *COUNT_NAMES], *([id, *astuple(c)] for id, c in counts.items())]
    )
    for name, lines in ((PREDICTIONS_FILE, map(format_record, answers)), (COUNTS_FILE, [table.getvalue()])):
        with write_atomically(folder / name) as file:
            file.writelines(line.encode() for line in lines)


def find_runs(paths: Iterable[Path]) -> list[SavedRun]:
    """Each path is a run, or a folder with runs in or below it. A run that is named twice counts once."""
    folders: list[Path] = []
    for path in paths:
        require_existing(path)
        if is_run(path):
            folders.append(path)
            continue
        below = sorted((file.parent for file in path.rglob(CONFIG_FILE) if is_run(file.parent)), key=_natural)
        finished = [folder for folder in below if (folder / REPORT_FILE).is_file()]
        if not finished:
            raise BioeventError(f"{path} holds no finished run; give the output= folders of runs or sweeps")
        for folder in (folder for folder in below if folder not in finished):
            log.warning("Left out %s, which has not finished.", folder)
        folders += finished
    return [SavedRun.read(folder) for folder in {folder.resolve(): folder for folder in folders}.values()]


def flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings by the dotted names of the command line."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return flat


def _natural(path: Path) -> list[str | int]:
    """Job 2 of a sweep comes before job 10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", str(path)))]


def _counts(row: Mapping[str, Any]) -> Counts:
    return Counts(*(int(row[name]) for name in COUNT_NAMES))


def _read_documents(path: Path) -> dict[str, Counts]:
    if not path.is_file():
        return {}
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["document"]: _counts(row) for row in csv.DictReader(file)}
