"""Models on disk: one self-contained file of tensors, strings and numbers, whose loading runs no code."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch

from bioevent.errors import BioeventError, InputError, Problem
from bioevent.model.migrations import migrate
from bioevent.model.model import Model
from bioevent.storage import REPORT_FILE, as_paths, is_run, write_atomically
from bioevent.tasks.entities.tagger import Tagger
from bioevent.tasks.syntax.parser import LearntParser
from bioevent.text.vectors import WordVectors

FORMAT = "bioevent"
# Raise this with any change to the contents or to the network's parameters, and add a migration.
FORMAT_VERSION = 4
FILE_NAME = "model.ckpt"
REMEDY = f"give the {FILE_NAME} that bioevent.train wrote, and copy it again if it was cut short"

Part = TypeVar("Part", Model, Tagger, LearntParser)
# A file, a run's folder, a folder of files or runs, or a list of these.
CheckpointPaths = str | Path | Sequence[str | Path]


@dataclass
class Checkpoint:
    """A corpus with entities alone gives no models and no parser. Versions 1 and 2 have no parser either.

    `trained_on` are the training documents' fingerprints.
    """

    models: list[Model]
    tagger: Tagger | None = None
    parser: LearntParser | None = None
    trained_on: frozenset[str] = frozenset()


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    """Networks with the same word vectors share one copy."""
    tables: list[WordVectors] = []

    def to_dict(part: Model | Tagger | LearntParser) -> dict[str, Any]:
        if part.vectors not in tables:
            tables.append(part.vectors)
        weights = {name: weights.cpu() for name, weights in part.network.state_dict().items()}
        return part.to_dict() | {"vectors": tables.index(part.vectors), "weights": weights}

    contents = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "models": [to_dict(model) for model in checkpoint.models],
        "tagger": checkpoint.tagger and to_dict(checkpoint.tagger),
        "parser": checkpoint.parser and to_dict(checkpoint.parser),
        "trained_on": "\n".join(sorted(checkpoint.trained_on)),
    }
    # One string, since a list of millions would take the safe loader many seconds.
    vectors = [{"words": "\n".join(t.words), "matrix": torch.from_numpy(t.matrix)} for t in tables]
    save_tensors(contents | {"vectors": vectors}, path)


def load_checkpoint(checkpoint: CheckpointPaths, device: str = "cpu") -> Checkpoint:
    """Of several files, all the models are taken, and the first tagger and parser."""
    whole = Checkpoint([])
    tables: list[WordVectors] = []
    for file in (file for path in as_paths(checkpoint) for file in _files(path)):
        part = _load(file, tables)
        whole = Checkpoint(
            whole.models + part.models,
            whole.tagger or part.tagger,
            whole.parser or part.parser,
            whole.trained_on | part.trained_on,
        )
    if not whole.models and not whole.tagger:
        raise BioeventError("checkpoint= names no model")
    for loaded in filter(None, (*whole.models, whole.tagger, whole.parser)):
        loaded.network.to(device).eval()
    return whole


def save_tensors(contents: dict[str, Any], path: Path) -> None:
    # Through memory, because torch reports a full disk as a fault in its own archive writer.
    buffer = io.BytesIO()
    torch.save(contents, buffer)
    with write_atomically(path) as file:
        file.write(buffer.getbuffer())


def load_tensors(path: Path) -> Any:
    try:
        # torch skips the archive's checksums, and would load damaged weights without a word.
        with zipfile.ZipFile(path) as archive:
            if damaged := archive.testzip():
                raise ValueError(damaged)
        return torch.load(path, map_location="cpu", weights_only=True)
    except PermissionError:
        raise
    except Exception as error:  # A foreign or damaged file can fail anywhere in the loader.
        raise InputError(Problem(path, None, "damaged, or not a bioevent checkpoint", REMEDY)) from error


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if (path / FILE_NAME).is_file():
        return [path / FILE_NAME]
    if is_run(path) and not (path / REPORT_FILE).is_file():
        raise InputError(
            Problem(path, None, "this run has not finished", f"go on with bioevent.train resume={path}")
        )
    if (path / "fold-1").is_dir():
        raise InputError(
            Problem(path, None, "holds a model for each fold", f"give one, such as {path / 'fold-1'}")
        )
    if files := sorted(path.glob("*.ckpt")) or sorted(path.glob(f"*/{FILE_NAME}")):
        return files
    raise InputError(Problem(path, None, "holds no checkpoint" if path.is_dir() else "no such file", REMEDY))


def _load(path: Path, known_tables: list[WordVectors]) -> Checkpoint:
    saved = load_tensors(path)
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError(Problem(path, None, "not a bioevent model", REMEDY))
    if (version := saved.get("format_version")) not in range(1, FORMAT_VERSION + 1):
        cause = f"has format version {version}, and this release reads up to {FORMAT_VERSION}"
        raise InputError(Problem(path, None, cause, "upgrade bioevent"))
    try:
        migrate(saved)
        tables = [
            WordVectors(table["words"].split("\n"), table["matrix"].numpy()) for table in saved["vectors"]
        ]
        # Each per-type file holds the same vectors, of which one copy will do.
        known_tables += [table for table in tables if table not in known_tables]
        tables = [known_tables[known_tables.index(table)] for table in tables]

        def restore(kind: type[Part], described: dict[str, Any]) -> Part:
            part = kind.from_dict(described, tables[described["vectors"]])
            part.network.load_state_dict(described["weights"])
            return part

        models = [restore(Model, model) for model in saved["models"]]
        tagger = saved["tagger"] and restore(Tagger, saved["tagger"])
        parser = saved["parser"] and restore(LearntParser, saved["parser"])
        return Checkpoint(models, tagger, parser, frozenset(saved["trained_on"].splitlines()))
    except (KeyError, TypeError, RuntimeError) as error:
        raise InputError(Problem(path, None, "its contents are incomplete", REMEDY)) from error
