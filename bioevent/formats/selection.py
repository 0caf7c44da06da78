"""Chooses which files of a folder or an archive are read, which are bad records, and which are skipped."""

import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import is_notice, suffix
from bioevent.formats.common.sources import Damaged, Source, iter_sources
from bioevent.formats.registry import (
    PLAIN_TEXT,
    READABLE,
    SUFFIXES,
    TABLE,
    FileFormat,
    NoRecords,
    file_format,
)
from bioevent.formats.standoff.listing import ANNOTATION_SUFFIXES
from bioevent.formats.table import has_only_titles
from bioevent.formats.text import is_one_document
from bioevent.formats.unread import UNPACK
from bioevent.storage import require_existing

# Annotations and parses, which go with a text; backups; and downloads that are not finished.
_IGNORED = re.compile(r"(\.(a1|a2|ann|rel|conllu|bak|old|orig|part|tmp)|~)$", re.IGNORECASE)


class InputFile(NamedTuple):
    source: Source
    format: FileFormat


class SkippedFiles:
    """Keeps only the first few names, since an archive may hold millions."""

    def __init__(self) -> None:
        self.count = 0
        self.names: list[str] = []

    def add(self, path: Path) -> None:
        self.count += 1
        self.names = [*self.names, path.name][:4]


def select_files(
    root: Path, skipped: SkippedFiles, *, all_text: bool = False
) -> Iterator[InputFile | InputError]:
    """Each file to read, or the error of one that was meant to be read. Raises if there is none.

    With `all_text`, a README counts too, and an archive's texts are read without their annotations.
    """
    require_existing(root)
    first_refusal, found = None, False
    holds_texts = cache(partial(_holds_texts, root))
    for file in recognise_files(root, refuse_corpus=not all_text):
        if isinstance(file, InputFile):
            path = file.source.path
            # A list of titles beside the texts describes them, and would take their ids.
            is_index = file.format is TABLE and has_only_titles(file.source) and holds_texts()
            is_skipped = not all_text and (is_index or _is_readme(file))
        elif (path := file.problems[0].path) == root and not found:
            raise file
        else:
            first_refusal = first_refusal or file
            if isinstance(file, NoRecords):
                is_skipped = suffix(path) != ".txt" or not holds_texts()
            else:
                is_skipped = suffix(path) not in SUFFIXES and not isinstance(file, Damaged)
        if is_skipped:
            skipped.add(path)
        else:
            found = True
            yield file
    if not found:
        raise first_refusal or InputError(Problem(root, None, "no text here", READABLE))


def recognise_files(root: Path, *, refuse_corpus: bool = False) -> Iterator[InputFile | InputError]:
    """In a folder or an archive, words count only in a `.txt`: other such files are checksums or scripts."""
    for source in iter_sources(root):
        if isinstance(source, InputError):
            yield source
        elif source.is_root or not _IGNORED.search(source.path.name):
            try:
                format = file_format(source)
                if format is not PLAIN_TEXT or source.is_root or source.suffix == ".txt":
                    yield InputFile(source, format)
            except InputError as error:
                yield error
        elif refuse_corpus and source.in_archive and source.suffix in ANNOTATION_SUFFIXES:
            cause = "standoff and brat files are not read from an archive"
            raise InputError(Problem(source.path, None, cause, UNPACK))


def _is_text(file: InputFile) -> bool:
    return file.format is PLAIN_TEXT and is_one_document(file.source)


def _is_readme(file: InputFile) -> bool:
    return _is_text(file) and is_notice(file.source.path)


def _holds_texts(root: Path) -> bool:
    files = (file for file in recognise_files(root) if isinstance(file, InputFile))
    return any(_is_text(file) and not _is_readme(file) for file in files)
