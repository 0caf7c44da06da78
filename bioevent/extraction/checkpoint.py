"""Models on disk: one self-contained file of tensors, strings and numbers, whose loading runs no code."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from bioevent.annotation.schema import Schema
from bioevent.errors import BioeventError, InputError, Problem
from bioevent.extraction.model import Model
from bioevent.model.network import Network
from bioevent.model.transformer import Transformer
from bioevent.model.vocabulary import Vocabulary
from bioevent.settings import ModelSettings
from bioevent.storage import CONFIG_FILE, REPORT_FILE, write_atomically
from bioevent.vectors.table import WordVectors

FORMAT = "bioevent"
# Raise this with any change to the contents or to the network's parameters, and migrate the older versions.
FORMAT_VERSION = 1
FILE_NAME = "model.ckpt"
REMEDY = f"give the {FILE_NAME} that bioevent.train wrote, and copy it again if it was cut short"


def save_models(models: Sequence[Model], path: Path) -> None:
    """Models with the same word vectors share one copy."""
    tables: list[WordVectors] = []
    saved = []
    for model in models:
        if model.vectors not in tables:
            tables.append(model.vectors)
        transformer = model.network.embeddings.transformer
        saved.append(
            {
                "event_types": model.event_types,
                "parser": model.parser,
                "schemas": [schema.to_dict() for schema in model.schemas],
                "settings": asdict(model.network.settings),
                "vocabulary": asdict(model.network.vocabulary),
                "vectors": tables.index(model.vectors),
                "transformer": transformer.describe() if transformer else None,
                "weights": {name: weights.cpu() for name, weights in model.network.state_dict().items()},
            }
        )
    # One string, since a list of millions would take the safe loader many seconds.
    vectors = [
        {"words": "\n".join(table.words), "matrix": torch.from_numpy(table.matrix)} for table in tables
    ]
    save_tensors(
        {"format": FORMAT, "format_version": FORMAT_VERSION, "models": saved, "vectors": vectors}, path
    )


def load_models(checkpoint: str | Path | Sequence[str | Path], device: str = "cpu") -> list[Model]:
    """A checkpoint, a run's folder, a folder of checkpoints or of runs, or a list of any of these."""
    paths = [checkpoint] if isinstance(checkpoint, str | Path) else checkpoint
    models: list[Model] = []
    for file in (file for path in paths for file in _files(Path(str(path)).expanduser())):
        for model in _load(file):
            # Each per-type file holds the same vectors, of which one copy will do.
            model.vectors = next(
                other.vectors for other in [*models, model] if other.vectors == model.vectors
            )
            model.network.to(device).eval()
            models.append(model)
    if not models:
        raise BioeventError("checkpoint= names no model")
    return models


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
    if (path / CONFIG_FILE).is_file() and not (path / REPORT_FILE).is_file():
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


def _load(path: Path) -> list[Model]:
    saved = load_tensors(path)
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError(Problem(path, None, "not a bioevent model", REMEDY))
    if saved.get("format_version") != FORMAT_VERSION:
        cause = f"has format version {saved.get('format_version')}, and this release reads {FORMAT_VERSION}"
        raise InputError(Problem(path, None, cause, "upgrade bioevent"))
    try:
        tables = [
            WordVectors(table["words"].split("\n"), table["matrix"].numpy()) for table in saved["vectors"]
        ]
        return [_restore(model, tables[model["vectors"]]) for model in saved["models"]]
    except (KeyError, TypeError, RuntimeError) as error:
        raise InputError(Problem(path, None, "its contents are incomplete", REMEDY)) from error


def _restore(saved: dict[str, Any], vectors: WordVectors) -> Model:
    schemas = [Schema.from_dict(schema) for schema in saved["schemas"]]
    vocabulary, settings = Vocabulary(**saved["vocabulary"]), ModelSettings(**saved["settings"])
    transformer = Transformer.described(saved["transformer"]) if saved["transformer"] else None
    network = Network(vocabulary, schemas, vectors.size, settings, transformer)
    network.load_state_dict(saved["weights"])
    return Model(network, vectors, schemas, saved["event_types"], saved["parser"])
