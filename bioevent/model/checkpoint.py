"""Models on disk: one self-contained file of tensors, strings and numbers, whose loading runs no code."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from bioevent.annotation.schema import Schema
from bioevent.errors import BioeventError, InputError, Problem
from bioevent.layers.transformer import Transformer
from bioevent.model.model import Model
from bioevent.model.network import Network
from bioevent.model.vocabulary import NONE, Vocabulary
from bioevent.settings import ModelSettings
from bioevent.storage import CONFIG_FILE, REPORT_FILE, write_atomically
from bioevent.tasks.entities.coupling import Coupling
from bioevent.tasks.entities.tagger import Tagger, TaggerVocabulary
from bioevent.text.vectors import WordVectors

FORMAT = "bioevent"
# Raise this with any change to the contents or to the network's parameters, and migrate the older versions.
FORMAT_VERSION = 2
FILE_NAME = "model.ckpt"
REMEDY = f"give the {FILE_NAME} that bioevent.train wrote, and copy it again if it was cut short"


@dataclass
class Checkpoint:
    """A corpus with entities alone gives no models."""

    models: list[Model]
    tagger: Tagger | None


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    """Networks with the same word vectors share one copy."""
    tables: list[WordVectors] = []

    def shared(owner: Model | Tagger) -> dict[str, Any]:
        if owner.vectors not in tables:
            tables.append(owner.vectors)
        weights = {name: weights.cpu() for name, weights in owner.network.state_dict().items()}
        return {"vectors": tables.index(owner.vectors), "weights": weights}

    tagger = checkpoint.tagger
    contents = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "models": [_described(model) | shared(model) for model in checkpoint.models],
        "tagger": tagger and _described_tagger(tagger) | shared(tagger),
    }
    # One string, since a list of millions would take the safe loader many seconds.
    vectors = [{"words": "\n".join(t.words), "matrix": torch.from_numpy(t.matrix)} for t in tables]
    save_tensors(contents | {"vectors": vectors}, path)


def load_checkpoint(checkpoint: str | Path | Sequence[str | Path], device: str = "cpu") -> Checkpoint:
    """A file, a run's folder, a folder of files or runs, or a list of these. The first tagger serves."""
    paths = [checkpoint] if isinstance(checkpoint, str | Path) else checkpoint
    whole = Checkpoint([], None)
    tables: list[WordVectors] = []
    for file in (file for path in paths for file in _files(Path(str(path)).expanduser())):
        part = _load(file, tables)
        whole = Checkpoint(whole.models + part.models, whole.tagger or part.tagger)
    if not whole.models and not whole.tagger:
        raise BioeventError("checkpoint= names no model")
    for owner in filter(None, (*whole.models, whole.tagger)):
        owner.network.to(device).eval()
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


def _load(path: Path, known_tables: list[WordVectors]) -> Checkpoint:
    saved = load_tensors(path)
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError(Problem(path, None, "not a bioevent model", REMEDY))
    if (version := saved.get("format_version")) not in range(1, FORMAT_VERSION + 1):
        cause = f"has format version {version}, and this release reads up to {FORMAT_VERSION}"
        raise InputError(Problem(path, None, cause, "upgrade bioevent"))
    try:
        if version == 1:
            _migrate_from_1(saved)
        tables = [WordVectors(own["words"].split("\n"), own["matrix"].numpy()) for own in saved["vectors"]]
        # Each per-type file holds the same vectors, of which one copy will do.
        known_tables += [table for table in tables if table not in known_tables]
        tables = [known_tables[known_tables.index(table)] for table in tables]
        models, tagger = [_restore(own, tables[own["vectors"]]) for own in saved["models"]], saved["tagger"]
        return Checkpoint(models, tagger and _restore_tagger(tagger, tables[tagger["vectors"]]))
    except (KeyError, TypeError, RuntimeError) as error:
        raise InputError(Problem(path, None, "its contents are incomplete", REMEDY)) from error


def _migrate_from_1(saved: dict[str, Any]) -> None:
    """Version 1 has no tagger, and knows neither relations nor the attributes of mentions."""
    saved["tagger"] = None
    for model in saved["models"]:
        model["vocabulary"] |= {"relations": [NONE], "mention_attributes": [], "traits": [NONE]}
        for schema in model["schemas"]:
            schema |= {"relation_types": {}, "mention_attributes": {}, "reach": 0}


def _described(model: Model) -> dict[str, Any]:
    transformer = model.network.embeddings.transformer
    return {
        "event_types": model.event_types,
        "parser": model.parser,
        "schemas": [schema.to_dict() for schema in model.schemas],
        "settings": asdict(model.network.settings),
        "vocabulary": asdict(model.network.vocabulary),
        "transformer": transformer.describe() if transformer else None,
    }


def _described_tagger(tagger: Tagger) -> dict[str, Any]:
    return {
        "size": tagger.size,
        "vocabulary": asdict(tagger.vocabulary),
        "names": torch.from_numpy(tagger.coupling.keys.view(np.int64)),
        "coupling": torch.from_numpy(tagger.coupling.values),
    }


def _restore_tagger(saved: dict[str, Any], vectors: WordVectors) -> Tagger:
    coupling = Coupling(saved["names"].numpy().view(np.uint64), saved["coupling"].numpy())
    tagger = Tagger.untrained(TaggerVocabulary(**saved["vocabulary"]), vectors, coupling, saved["size"])
    tagger.network.load_state_dict(saved["weights"])
    return tagger


def _restore(saved: dict[str, Any], vectors: WordVectors) -> Model:
    schemas = [Schema.from_dict(schema) for schema in saved["schemas"]]
    vocabulary, settings = Vocabulary(**saved["vocabulary"]), ModelSettings(**saved["settings"])
    transformer = Transformer.described(saved["transformer"]) if saved["transformer"] else None
    network = Network(vocabulary, schemas, vectors.size, settings, transformer)
    network.load_state_dict(saved["weights"])
    return Model(network, vectors, schemas, saved["event_types"], saved["parser"])
