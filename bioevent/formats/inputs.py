"""Reads the documents or texts of a file or folder, whatever its format."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.errors import InputError, Problem
from bioevent.formats.common.arguments import as_path
from bioevent.formats.common.files import list_files
from bioevent.formats.common.problems import first_few
from bioevent.formats.common.records import (
    OnError,
    Outcome,
    Record,
    as_raw,
    partition,
    reject_repeated_ids,
    with_given_types,
    without_answers,
    without_errors,
)
from bioevent.formats.common.sources import Damaged
from bioevent.formats.folder import check_folder, is_annotated, iter_folder
from bioevent.formats.pubmed_updates import Updates
from bioevent.formats.registry import JSON_LINES, PLAIN_TEXT, PUBMED
from bioevent.formats.selection import InputFile, SkippedFiles, recognise_files, select_files
from bioevent.formats.standoff.listing import ANNOTATION_SUFFIXES
from bioevent.formats.text import read_unlimited_lines
from bioevent.progress import progress_bar
from bioevent.storage import require_existing

log = logging.getLogger(__name__)


def read(path: str | PathLike[str]) -> list[Document]:
    """All the documents of a file or folder, with their gold answers if there are any."""
    path = as_path(path)
    require_existing(path)
    return list(iter_with_answers(path))


def iter_with_answers(
    path: Path,
    given_types: Collection[str] | None = None,
    pattern: str = "*",
    *,
    gold: bool = False,
    keep_empty: bool = False,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """What `read` gives, one document at a time. With `gold`, an input that cannot hold answers is refused.

    `given_types`, `pattern` and `keep_empty` are as in `iter_folder`, and `on_error` as in `iter_documents`.
    """
    answers = any(file.suffix.lower() in (".a2", ".rel", ".ann") for file in list_files(path))
    answers |= gold and not _is_json_lines(path)
    if answers or is_annotated(path):
        return iter_folder(
            path,
            answers=answers,
            given_types=given_types,
            pattern=pattern,
            keep_empty=keep_empty,
            unannotated=not gold,
        )
    outcomes = (with_given_types(outcome, given_types) for outcome in _iter_files(path, raw=False))
    return without_errors(outcomes, on_error)


def check_input(
    path: Path, given_types: Collection[str] | None = None, pattern: str = "*", keep_empty: bool = False
) -> tuple[list[Document], list[Problem]]:
    """The valid documents of any file or folder, with their answers, and all its problems."""
    if any(file.suffix.lower() in ANNOTATION_SUFFIXES for file in list_files(path)):
        return check_folder(path, given_types=given_types, pattern=pattern, keep_empty=keep_empty)
    return partition(with_given_types(outcome, given_types) for outcome in _iter_files(path, raw=False))


def iter_documents(
    path: Path | str, on_error: OnError | None = None, raw: bool = False
) -> Iterator[Document]:
    """The documents, without answers. A bad record is raised, or else passed to `on_error` and skipped.

    With `raw` they lose their entities too, for a model to find them.
    """
    return without_errors(iter_outcomes(path, raw), on_error)


def iter_outcomes(
    path: Path | str, raw: bool = False, given_types: Collection[str] | None = None, pattern: str = "*"
) -> Iterator[Outcome]:
    """As `iter_documents`, but a bad record's error is yielded. A broken standoff or brat file is raised.

    `given_types` and `pattern` are as in `iter_folder`, and concern only such folders.
    """
    path = as_path(path)
    if is_annotated(path):
        documents = iter_folder(path, answers=False, given_types=given_types, pattern=pattern)
        yield from map(as_raw, documents) if raw else documents
    else:
        yield from map(without_answers, _iter_files(path, raw))


def iter_texts(path: Path | str, on_error: OnError | None = None) -> Iterator[str]:
    """The lines of all the text, annotated or not. Ids may repeat, and plain text has no size limit."""
    for file in select_files(as_path(path), SkippedFiles(), all_text=True):
        if isinstance(file, InputFile) and file.format is PLAIN_TEXT:
            texts = without_errors(read_unlimited_lines(file.source), on_error)
        else:
            outcomes = (as_raw(outcome) for _, outcome in _read_file(file))
            texts = (document.text for document in without_errors(outcomes, on_error))
        for text in texts:
            yield from filter(str.strip, text.split("\n"))


def _iter_files(root: Path, raw: bool) -> Iterator[Outcome]:
    """The records of a file, or of all the files in a folder or an archive."""
    records = ((file, line, as_raw(outcome) if raw else outcome) for file, line, outcome in _records(root))
    damage = None
    for _, outcome in reject_repeated_ids(records):
        if isinstance(outcome, Damaged):
            if outcome.problems == damage:  # A cut archive fails for the member being read, and for itself.
                continue
            damage = outcome.problems
        yield outcome


def _records(root: Path) -> Iterator[tuple[Path, int | None, Outcome]]:
    """Logs what was left out at the end, so that a look at the first records repeats no warning."""
    skipped, warnings, updates = SkippedFiles(), Counter[str](), None
    with ExitStack() as stack:
        for file in select_files(root, skipped):
            if isinstance(file, InputError):
                yield root, None, file
                continue
            source, records = file.source, _read_file(file)
            if file.format is PUBMED:
                updates = updates or stack.enter_context(closing(_find_updates(root)))
                records = _current(records, updates, source.path)
            yield from ((source.path, line, outcome) for line, outcome in records)
            warnings += source.warnings
    if skipped.count:
        names = first_few(skipped.names)
        log.warning("%s: skipped %d file(s) that hold no records to read: %s", root, skipped.count, names)
    for warning, count in warnings.items():
        log.warning("%s: %d %s", root, count, warning)
    if updates and (counts := updates.left_out):
        message = "%s: left out %d PubMed record(s) that have a newer version, and %d that were deleted"
        log.info(message, root, counts["replaced"], counts["deleted"])


def _find_updates(root: Path) -> Updates:
    files = (file for file in recognise_files(root) if isinstance(file, InputFile))
    sources = (file.source for file in files if file.format is PUBMED)
    return Updates(progress_bar("Finding revised records", "files", sources))


def _current(records: Iterator[Record], updates: Updates, path: Path) -> Iterator[Record]:
    for line, outcome in records:
        if isinstance(outcome, InputError) or updates.is_current(outcome.id, path):
            yield line, outcome


def _is_json_lines(path: Path) -> bool:
    """Raises for a file of a format that is not read."""
    first = next(select_files(path, SkippedFiles())) if path.is_file() else None
    return isinstance(first, InputFile) and first.format is JSON_LINES


def _read_file(file: InputFile | InputError) -> Iterator[Record]:
    """Damage to a file ends its records with one error, so that the next file can be read."""
    try:
        if isinstance(file, InputError):
            raise file
        yield from file.format.read(file.source)
    except InputError as error:
        yield None, error
