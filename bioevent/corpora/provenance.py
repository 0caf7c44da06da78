"""The record that marks a folder's labels as automatic, and says which documents they were derived from."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.annotation.papers import letters, paper_of
from bioevent.errors import BioeventError, InputError, Problem
from bioevent.storage import write_json

FILE_NAME = "automatic.json"


def write_provenance(folder: Path, method: str, sources: Sequence[Document]) -> None:
    """`sources` are the documents that gave the seeds, and those that gave the text."""
    named = {key: document.id for document in sources for key in _keys(document)}
    write_json(folder / FILE_NAME, {"method": method, "sources": named})


def require_other_sources(folder: Path | None, scored: Sequence[Document]) -> None:
    """Refuses automatic labels that were derived from a document to score on, as they leak its answers."""
    for path in folder.rglob(FILE_NAME) if folder else ():
        try:
            sources = set(json.loads(path.read_bytes())["sources"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(Problem(path, None, "damaged", "run bioevent.label again")) from error
        if leaked := [document.id for document in scored if sources & _keys(document)]:
            raise BioeventError(
                f"the labels in {path.parent} were derived from {len(leaked)} of the documents to score on, "
                f"such as {leaked[0]}; give bioevent.label and bioevent.train the same corpus settings, "
                "without folds="
            )


def _keys(document: Document) -> set[str]:
    """Its paper, and a digest of its text."""
    text = letters(document.text)
    return set(filter(None, [paper_of(document.id), text and hashlib.sha256(text.encode()).hexdigest()[:16]]))
