"""Checks the arguments of the public functions, so that a wrong type gets a clear error."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.errors import BioeventError


def as_path(path: object) -> Path:
    if not isinstance(path, str | PathLike) or path == "":
        raise BioeventError(f"path must be a file's or folder's name, as a str or Path, not {path!r:.60}")
    return Path(path)


def as_documents(value: object, name: str, *, unique: bool = True) -> Iterator[Document]:
    """Takes one document, an iterable of them, or a mapping to them. `name` is the argument's."""
    value = value.values() if isinstance(value, Mapping) else value
    ids = set()
    for document in value if isinstance(value, Iterable) and not isinstance(value, str) else [value]:
        if not isinstance(document, Document):
            raise BioeventError(f"{name} must be Documents, as bioevent.read gives, not {document!r:.60}")
        if unique and document.id in ids:
            raise BioeventError(f"{name} has the id {document.id!r} twice; give each an id of its own")
        ids.add(document.id)
        yield document
