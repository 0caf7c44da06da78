"""The record that marks a folder's labels as automatic, and says which documents they were derived from."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.annotation.papers import fingerprints, is_among
from bioevent.errors import BioeventError, InputError, Problem
from bioevent.storage import write_json

FILE_NAME = "automatic.json"


def write_provenance(
    folder: Path, method: str, sources: Sequence[Document], trained_on: Collection[str]
) -> None:
    """`sources` gave the seeds or the text. `trained_on` is what trained the labelling model, if any."""
    named = {fingerprint: document.id for document in sources for fingerprint in fingerprints([document])}
    write_json(
        folder / FILE_NAME,
        {"method": method, "sources": dict.fromkeys(sorted(trained_on), "the model") | named},
    )


def read_sources(folder: Path | None) -> set[str]:
    """The fingerprints of the documents behind any automatic labels in or below a folder."""
    sources: set[str] = set()
    for path in folder.rglob(FILE_NAME) if folder else ():
        try:
            sources.update(json.loads(path.read_bytes())["sources"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(Problem(path, None, "damaged", "run bioevent.label again")) from error
    return sources


def require_other_sources(folder: Path | None, scored: Sequence[Document]) -> None:
    """Refuses automatic labels that were derived from a document to score on, as they leak its answers."""
    sources = read_sources(folder)
    if leaked := [document.id for document in scored if is_among(document, sources)]:
        raise BioeventError(
            f"the labels in {folder} were derived from {len(leaked)} of the documents to score on, such as "
            f"{leaked[0]}; give bioevent.label and bioevent.train the same corpus settings, without folds="
        )
