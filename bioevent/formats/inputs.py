"""Reads the documents or texts of a file or folder, whatever its format."""

import logging
from collections.abc import Collection, Iterator
from os import PathLike
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.errors import InputError, Problem
from bioevent.formats.common.arguments import as_path
from bioevent.formats.common.files import iter_pieces, list_files, suffix
from bioevent.formats.common.problems import first_few
from bioevent.formats.common.records import (
    OnError,
    Outcome,
    Record,
    as_raw,
    documents_of,
    reject_repeated_ids,
)
from bioevent.formats.folder import check_folder, is_annotated, iter_folder
from bioevent.formats.jsonl import check_jsonl, is_jsonl, iter_jsonl
from bioevent.formats.registry import PLAIN_TEXT, READABLE, SUFFIXES, FileFormat, file_format
from bioevent.formats.text import is_one_document, read_plain_text
from bioevent.limits import MAX_DOCUMENT_CHARACTERS

log = logging.getLogger(__name__)


def read(path: str | PathLike[str]) -> list[Document]:
    """All the documents of a file or folder, with their gold answers if there are any."""
    if not (path := as_path(path)).exists():
        raise InputError(Problem(path, None, "no such file or folder", "check the path"))
    return list(iter_with_answers(path))


def iter_with_answers(
    path: Path,
    given_types: Collection[str] | None = None,
    pattern: str = "*",
    *,
    gold: bool = False,
    keep_empty: bool = False,
) -> Iterator[Document]:
    """What `read` gives, one document at a time. With `gold`, an input that cannot hold answers is refused.

    `given_types`, `pattern` and `keep_empty` are as in `iter_folder`.
    """
    if is_jsonl(path):
        return iter_jsonl(path, given_types=given_types)
    answers = gold or any(file.suffix.lower() in (".a2", ".rel", ".ann") for file in list_files(path))
    if answers or is_annotated(path):
        return iter_folder(
            path,
            answers=answers,
            given_types=given_types,
            pattern=pattern,
            keep_empty=keep_empty,
            unannotated=not gold,
        )
    return documents_of(_iter_files(path, raw=False))


def check_input(
    path: Path, given_types: Collection[str] | None = None, pattern: str = "*", keep_empty: bool = False
) -> tuple[list[Document], list[Problem]]:
    """The valid documents of a corpus folder or a .jsonl file, and all its problems."""
    if is_jsonl(path):
        return check_jsonl(path, given_types=given_types)
    return check_folder(path, given_types=given_types, pattern=pattern, keep_empty=keep_empty)


def iter_documents(
    path: Path | str, on_error: OnError | None = None, raw: bool = False
) -> Iterator[Document]:
    """The documents, without answers. A bad record is raised, or else passed to `on_error` and skipped.

    With `raw` they lose their entities too, for a model to find them.
    """
    return documents_of(iter_outcomes(path, raw), on_error)


def iter_outcomes(path: Path | str, raw: bool = False) -> Iterator[Outcome]:
    """As `iter_documents`, but a bad record's error is yielded. A broken standoff or brat file is raised."""
    path = as_path(path)
    if is_annotated(path):
        documents = iter_folder(path, answers=False)
        yield from map(as_raw, documents) if raw else documents
    else:
        yield from (o.without_answers() if isinstance(o, Document) else o for o in _iter_files(path, raw))


def iter_texts(path: Path | str, on_error: OnError | None = None) -> Iterator[str]:
    """The lines of all the text, annotated or not. Ids may repeat, and plain text has no size limit."""
    path = as_path(path)
    for file, format in _formats(path).items():
        if format is PLAIN_TEXT:
            texts = (piece for _, piece in iter_pieces(file, MAX_DOCUMENT_CHARACTERS))
        else:
            outcomes = (as_raw(outcome) for _, outcome in _read_file(file, format, path))
            texts = (document.text for document in documents_of(outcomes, on_error))
        for text in texts:
            if isinstance(text, InputError):
                raise text
            yield from filter(str.strip, text.split("\n"))


def _iter_files(path: Path, raw: bool) -> Iterator[Outcome]:
    """The records of a file, or of all the files in a folder."""
    formats = _formats(path)
    skipped = [file for file, format in formats.items() if format is None]
    if any(isinstance(format, FileFormat) and format is not PLAIN_TEXT for format in formats.values()):
        # Beside files of records, a text is a README or a licence.
        skipped += [file for file in formats if formats[file] is PLAIN_TEXT and is_one_document(file, path)]
    if names := [file.name for file in skipped]:
        log.warning("%s: skipped %d file(s) that hold no records: %s", path, len(names), first_few(names))
    formats |= dict.fromkeys(skipped)
    records = (
        (file, line, as_raw(outcome) if raw else outcome)
        for file, format in formats.items()
        for line, outcome in _read_file(file, format, path)
    )
    return (outcome for _, outcome in reject_repeated_ids(records))


def _formats(path: Path) -> dict[Path, FileFormat | InputError | None]:
    """Each file's format, or the error met in looking at it, or None for XML or JSON of another kind."""
    if path.is_file():
        if format := file_format(path):
            return {path: format}
        remedy = "name JSON Lines .jsonl, or else " * (suffix(path) == ".json") + READABLE
        raise InputError(Problem(path, None, "not of a format that is read", remedy))
    formats: dict[Path, FileFormat | InputError | None] = {}
    for file in (file for file in list_files(path) if suffix(file) in SUFFIXES):
        try:
            formats[file] = file_format(file)
        except InputError as error:
            formats[file] = error
    if not any(formats.values()):
        raise InputError(Problem(path, None, "no text here", READABLE))
    return formats


def _read_file(file: Path, format: FileFormat | InputError | None, root: Path) -> Iterator[Record]:
    """Damage to a file ends its records with one error, so that the next file can be read."""
    try:
        if isinstance(format, InputError):
            raise format
        if format:
            yield from read_plain_text(file, root) if format is PLAIN_TEXT else format.read(file)
    except InputError as error:
        yield None, error
