"""Reads the documents or texts of a file or folder, whatever its format."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from bioevent.annotation.document import Document
from bioevent.errors import InputError, Problem
from bioevent.formats.common.arguments import as_path
from bioevent.formats.common.files import list_files, suffix
from bioevent.formats.common.problems import first_few
from bioevent.formats.common.records import (
    OnError,
    Outcome,
    Record,
    as_raw,
    documents_of,
    partition,
    reject_repeated_ids,
    with_given_types,
)
from bioevent.formats.common.sources import Damaged, Source, iter_sources
from bioevent.formats.folder import check_folder, is_annotated, iter_folder
from bioevent.formats.pubmed import Updates
from bioevent.formats.registry import (
    JSON_LINES,
    PLAIN_TEXT,
    PUBMED,
    READABLE,
    SUFFIXES,
    TABLE,
    FileFormat,
    NoRecords,
    file_format,
)
from bioevent.formats.text import is_one_document, read_unlimited_lines
from bioevent.formats.unread import UNPACK

log = logging.getLogger(__name__)

_ANNOTATION_SUFFIXES = (".a1", ".a2", ".ann")
# Annotations and parses, which go with a text; backups; and downloads that are not finished.
_IGNORED = re.compile(r"(\.(a1|a2|ann|conllu|bak|old|orig|part|tmp)|~)$", re.IGNORECASE)
_README = re.compile("readme|licen[cs]e|copying|notice", re.IGNORECASE)


class _File(NamedTuple):
    source: Source
    format: FileFormat


class _SkippedFiles:
    """Keeps only the first few names, since an archive may hold millions."""

    def __init__(self) -> None:
        self.count = 0
        self.names: list[str] = []

    def add(self, path: Path) -> None:
        self.count += 1
        self.names = [*self.names, path.name][:4]


def read(path: str | PathLike[str]) -> list[Document]:
    """All the documents of a file or folder, with their gold answers if there are any."""
    if not (path := as_path(path)).exists():
        raise InputError(Problem(path, None, "no such file or folder", "check the path"))
    return list(iter_with_answers(path))


def iter_with_answers(
    path: Path, given_types: Collection[str] | None = None, pattern: str = "*", *, gold: bool = False
) -> Iterator[Document]:
    """What `read` gives, one document at a time. With `gold`, an input that cannot hold answers is refused.

    `given_types` and `pattern` are as in `iter_folder`.
    """
    answers = any(file.suffix.lower() in (".a2", ".ann") for file in list_files(path))
    answers |= gold and not _is_json_lines(path)
    if answers or is_annotated(path):
        return iter_folder(path, answers=answers, given_types=given_types, pattern=pattern)
    return documents_of(with_given_types(outcome, given_types) for outcome in _iter_files(path, raw=False))


def check_input(
    path: Path, given_types: Collection[str] | None = None, pattern: str = "*"
) -> tuple[list[Document], list[Problem]]:
    """The valid documents of any file or folder, with their answers, and all its problems."""
    if not path.exists() or any(file.suffix.lower() in _ANNOTATION_SUFFIXES for file in list_files(path)):
        return check_folder(path, given_types=given_types, pattern=pattern)
    return partition(with_given_types(outcome, given_types) for outcome in _iter_files(path, raw=False))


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
    for file in _readable_files(as_path(path), _SkippedFiles()):
        if isinstance(file, _File) and file.format is PLAIN_TEXT:
            texts = read_unlimited_lines(file.source)
        else:
            outcomes = (as_raw(outcome) for _, outcome in _read_file(file))
            texts = (document.text for document in documents_of(outcomes, on_error))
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
    skipped, warnings, updates = _SkippedFiles(), Counter[str](), None
    holds_texts = cache(partial(_holds_texts, root))
    with ExitStack() as stack:
        for file in _readable_files(root, skipped):
            if isinstance(file, InputError):
                yield root, None, file
                continue
            source, format = file
            is_readme = format is PLAIN_TEXT and is_one_document(source) and not holds_texts()
            is_metadata = format is TABLE and source.path != root and holds_texts()
            if is_readme or is_metadata:
                skipped.add(source.path)
                continue
            if format is PUBMED and updates is None:
                updates = stack.enter_context(closing(_find_updates(root)))
            for line, outcome in _read_file(file):
                if updates is None or format is not PUBMED or updates.is_current(outcome, source.path):
                    yield source.path, line, outcome
            warnings += source.warnings
    if skipped.count:
        warnings[f"file(s) that hold no records were skipped: {first_few(skipped.names)}"] = skipped.count
    for warning, count in warnings.items():
        log.warning("%s: %d %s", root, count, warning)
    if updates and (counts := updates.left_out):
        message = "%s: left out %d PubMed record(s) that have a newer version, and %d that were deleted"
        log.info(message, root, counts["replaced"], counts["deleted"])


def _readable_files(root: Path, skipped: _SkippedFiles) -> Iterator[_File | InputError]:
    """Raises if nothing at all can be read."""
    first_refusal, found = None, False
    holds_texts = cache(partial(_holds_texts, root))
    for file in _recognised_files(root):
        if isinstance(file, InputError):
            path = file.problems[0].path
            if path == root and not found:
                raise file
            if isinstance(file, NoRecords):
                is_lost = suffix(path) == ".txt" and holds_texts()
            else:
                is_lost = suffix(path) in SUFFIXES or isinstance(file, Damaged)
            if not is_lost:
                first_refusal = first_refusal or file
                skipped.add(path)
                continue
        found = True
        yield file
    if not found:
        raise first_refusal or InputError(Problem(root, None, "no text here", READABLE))


def _recognised_files(root: Path) -> Iterator[_File | InputError]:
    """In a folder or an archive, words count only in a `.txt`: other such files are checksums or scripts."""
    for source in iter_sources(root):
        if isinstance(source, InputError):
            yield source
        elif source.path == root or not _IGNORED.search(source.path.name):
            try:
                format = file_format(source)
                if format is not PLAIN_TEXT or source.path == root or suffix(source.path) == ".txt":
                    yield _File(source, format)
            except InputError as error:
                yield error


def _holds_texts(root: Path) -> bool:
    """Whether a folder's documents are its `.txt` files, so that a table beside them only describes them.

    Otherwise they are records, and a `.txt` beside them is a README or a licence.
    """
    has_text = has_table = False
    for source in iter_sources(root):
        if isinstance(source, InputError):
            continue
        if source.in_archive and suffix(source.path) in _ANNOTATION_SUFFIXES:
            cause = "standoff and brat files are not read from an archive"
            raise InputError(Problem(source.path, None, cause, UNPACK))
        with suppress(InputError):
            format = None if _IGNORED.search(source.path.name) else file_format(source)
            if format not in (None, PLAIN_TEXT, TABLE):
                return False
            has_table |= format is TABLE
            has_text |= (
                format is PLAIN_TEXT and is_one_document(source) and not _README.match(source.path.name)
            )
    return has_text or not has_table


def _find_updates(root: Path) -> Updates:
    files = (file for file in _recognised_files(root) if isinstance(file, _File))
    return Updates(file.source for file in files if file.format is PUBMED)


def _is_json_lines(path: Path) -> bool:
    first = next(_recognised_files(path), None) if path.is_file() else None
    return isinstance(first, _File) and first.format is JSON_LINES


def _read_file(file: _File | InputError) -> Iterator[Record]:
    """Damage to a file ends its records with one error, so that the next file can be read."""
    try:
        if isinstance(file, InputError):
            raise file
        yield from file.format.read(file.source)
    except InputError as error:
        yield None, error
