"""`python -m bioevent.predict`: find the events in documents whose entities are given."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from omegaconf import DictConfig

from bioevent.annotation.document import Document
from bioevent.commands.config import to_settings
from bioevent.commands.launch import launch
from bioevent.errors import BioeventError
from bioevent.formats.brat import AnnotationConf
from bioevent.formats.folder import Format, folder_format, iter_folder, write_document
from bioevent.formats.jsonl import iter_jsonl, to_record
from bioevent.progress import progress_bar
from bioevent.settings import PredictSettings
from bioevent.storage import require_unused, write_atomically

log = logging.getLogger("bioevent.predict")


def main(config: DictConfig) -> None:
    settings = to_settings(config, PredictSettings)
    source, output = Path(settings.input), Path(settings.output)
    require_unused(output, folder=not _is_jsonl(output))
    if output.suffix.lower() in (".json", ".csv", ".tsv", ".txt"):
        raise BioeventError(
            f"cannot write {output.suffix} files; give a new folder, or a name that ends in .jsonl"
        )
    if output.resolve().is_relative_to(source.resolve()):
        raise BioeventError(
            f"{output} is inside {source}, where it would pass for annotations; write elsewhere"
        )
    # Reading is quick beside predicting, so a broken file stops the run before anything is written.
    total = 0
    entity_types: Counter[str] = Counter()
    for document in _read(source):
        total += 1
        entity_types.update(entity.type for entity in document.entities)

    from bioevent.extraction.extractor import Extractor  # Only now, so that --help and typos need no torch.

    extractor = Extractor.load(settings.checkpoint, settings.parser, settings.device)
    known = extractor.schema.given_types
    if entity_types and entity_types.keys().isdisjoint(known):
        raise BioeventError(
            f"{source}: its entities are of the types {', '.join(sorted(entity_types))}, but the model knows "
            f"only {', '.join(known)}; rename them, or train a model on these types"
        )
    documents = progress_bar("Predicting", "documents", extractor.extract(_read(source)), total=total)
    if _is_jsonl(output):
        _write_jsonl(documents, output)
    else:
        _write_folder(documents, output, "standoff" if _is_jsonl(source) else folder_format(source))
    log.info("Wrote the events to %s (documents: %d)", output, total)


def _is_jsonl(path: Path) -> bool:
    return path.suffix.lower() == ".jsonl"


def _read(path: Path) -> Iterator[Document]:
    return iter_jsonl(path) if _is_jsonl(path) else iter_folder(path, answers=False)


def _write_jsonl(documents: Iterable[Document], path: Path) -> None:
    with write_atomically(path) as file:
        for document in documents:
            file.write(f"{json.dumps(to_record(document))}\n".encode())


def _write_folder(documents: Iterable[Document], folder: Path, file_format: Format) -> None:
    conf = AnnotationConf()
    for document in documents:
        write_document(folder, document, file_format)
        conf.add(document)
    if file_format == "brat":
        conf.write(folder)


if __name__ == "__main__":
    launch("predict", main)
