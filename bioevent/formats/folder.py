"""Folders of BioNLP standoff (X.txt, X.a1, X.a2) or brat (X.txt, X.ann) files."""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from bioevent.annotation.document import Document
from bioevent.errors import InputError, Problem
from bioevent.formats.brat import mark_copied, read_copied_types
from bioevent.formats.common.files import create_files, list_files
from bioevent.formats.common.problems import first_few
from bioevent.formats.common.records import Outcome, partition
from bioevent.formats.common.validation import require_safe_id
from bioevent.formats.jsonl import is_jsonl, read_jsonl_answers
from bioevent.formats.standoff.lines import format_line
from bioevent.formats.standoff.listing import (
    ANSWER_SUFFIXES,
    Files,
    has_answers,
    is_readme,
    is_unannotated,
    list_folder,
    missing_answers,
    pairing_problem,
)
from bioevent.formats.standoff.reader import Reader, scan_event_types
from bioevent.storage import PREDICTIONS_FILE, is_run

log = logging.getLogger(__name__)

Format = Literal["standoff", "brat"]


def iter_folder(
    path: Path | str,
    *,
    answers: bool = True,
    given_types: Collection[str] | None = None,
    pattern: str = "*",
    keep_empty: bool = False,
    unannotated: bool = False,
) -> Iterator[Document]:
    """The documents in and below a folder, sorted by id, one in memory at a time.

    Without `answers`, no .a2 file is opened and only given annotations are returned. `given_types`
    names the entity types that are given, and `pattern` is a glob on the stem, such as "PMID-*".
    Missing files are reported by this call, and a fault in a file when its document is reached.

    A text is not annotated if it has no annotation file, or an empty .ann and `keep_empty` is false.
    It is then no gold, and is left out. With `unannotated`, or without `answers`, it is a raw document.
    """
    folder = Path(path)
    listing = _list_documents(folder, pattern, ignore=() if answers else ANSWER_SUFFIXES)
    if answers and not unannotated:
        listing = _annotated(folder, listing, keep_empty)
    raw = {id for id, files in listing.items() if is_unannotated(files, keep_empty)}
    problems = [problem for files in listing.values() if (problem := pairing_problem(files))]
    if answers and not problems:
        problems = [problem for id in listing if id not in raw for problem in missing_answers(listing[id])]
        if len(problems) == len(listing):
            cause = "holds no gold annotations (.a2 or .ann files), as in a test split"
            remedy = "use it for prediction, and train or score on an annotated split"
            problems = [Problem(folder, None, cause, remedy)]
    if problems:
        raise InputError(*problems)
    reader = Reader(given_types, scan_event_types(listing.values()), answers)
    documents = (reader.document(id, files) for id, files in listing.items())
    documents = (replace(document, raw=True) if document.id in raw else document for document in documents)
    return documents if answers else (document.without_answers() for document in documents)


def read_folder(path: Path | str, **options: Any) -> list[Document]:
    """The documents of `iter_folder`, which takes the same options, as a list."""
    return list(iter_folder(path, **options))


def check_folder(
    path: Path | str,
    *,
    given_types: Collection[str] | None = None,
    pattern: str = "*",
    keep_empty: bool = False,
) -> tuple[list[Document], list[Problem]]:
    """The valid annotated documents, and the problems of every file. A folder without any gold is fine."""

    def outcomes() -> Iterator[Outcome]:
        listing = _annotated(Path(path), _list_documents(Path(path), pattern), keep_empty, required=False)
        has_gold = any(map(has_answers, listing.values()))
        reader = Reader(given_types, scan_event_types(listing.values()))
        for id, files in listing.items():
            if problem := pairing_problem(files):
                yield InputError(problem)
                continue
            missing = missing_answers(files) if has_gold else []
            try:
                document = reader.document(id, files)
                yield InputError(*missing) if missing else document
            except InputError as error:
                yield InputError(*missing, *error.problems)

    return partition(outcomes())


def read_answers(
    path: Path | str, gold: Sequence[Document], given_types: Collection[str] | None = None
) -> dict[str, Document]:
    """A system's answers by document id, from a folder, a .jsonl file or a run's folder.

    An .a2 file takes gold's given annotations, unless it has its own .a1 beside it. An empty file is an
    answer too: the system found nothing. Unanswered documents are absent.
    """
    path = Path(path)
    if is_run(path):
        if not (path / PREDICTIONS_FILE).is_file():
            cause = "this run has saved no predictions"
            raise InputError(Problem(path, None, cause, "make some with predict checkpoint=, and give those"))
        path /= PREDICTIONS_FILE
    if is_jsonl(path):
        records = read_jsonl_answers(path, {document.id: document.text for document in gold}, given_types)
        return {document.id: records[document.id] for document in _answered(path, records, gold)}

    listing = {id: files for id, files in list_folder(path, ignore=[".txt"]).items() if has_answers(files)}
    if not listing:
        raise InputError(Problem(path, None, "holds no .a2 or .ann files", "give the folder of predictions"))
    answered = _answered(path, listing, gold)
    if problems := [p for d in answered if (p := pairing_problem(listing[d.id], needs_text=False))]:
        raise InputError(*problems)
    # An .ann file does not say what was given, so the types that are answers in gold are answers here too.
    mentions = [mention for document in gold for mention in document.mentions.values()]
    answer_types = scan_event_types(listing.values()) | {mention.type for mention in mentions}
    reader = Reader(given_types, answer_types - {mention.type for mention in mentions if mention.given})
    copied = read_copied_types(path)
    return {d.id: mark_copied(reader.answer(d, listing[d.id]), copied) for d in answered}


def is_annotated(path: Path) -> bool:
    """Whether this is a folder of texts whose entities are given."""
    return any(file.suffix.lower() in (".a1", ".ann") for file in list_files(path))


def folder_format(path: Path | str) -> Format:
    """A folder with both formats counts as standoff, which keeps given annotations and answers apart."""
    suffixes = {suffix for files in list_folder(Path(path)).values() for suffix in files}
    return "brat" if ".ann" in suffixes and ".a1" not in suffixes else "standoff"


def write_document(folder: Path | str, document: Document, format: Format) -> None:
    """Write all of a document's files or none of them, and never over an existing one."""
    require_safe_id(document, Path(folder))
    create_files({Path(folder, name): text for name, text in format_files(document, format).items()})


def file_names(id: str, format: Format) -> list[str]:
    """The paths, below the folder, of the files of an annotated document."""
    return list(format_files(Document(id, ""), format))


def format_files(document: Document, format: Format) -> dict[str, str]:
    """The content of each of a document's files, by its path below the folder."""
    if format not in ("standoff", "brat"):
        raise ValueError(f"the format is 'standoff' or 'brat', not {format!r}")
    given, answer = (".ann", ".ann") if format == "brat" else (".a1", ".a2")
    lines = {".txt": [document.text], given: [], answer: []}
    if format == "standoff" and document.raw and not document.annotations:
        del lines[given], lines[answer]  # Empty ones would say that the text has no entities or events.
    for annotation in document.annotations:
        lines[given if annotation.given else answer].append(format_line(annotation))
    return {document.id + suffix: "".join(content) for suffix, content in lines.items()}


def _list_documents(folder: Path, pattern: str, ignore: Collection[str] = ()) -> dict[str, Files]:
    listing = {
        id: files for id, files in list_folder(folder, pattern, ignore).items() if not is_readme(files)
    }
    if not listing:
        cause = "holds no documents" + ("" if pattern == "*" else f" that match {pattern!r}")
        remedy = "give a folder with an X.txt for each text, and X.a1 and X.a2 or X.ann beside it"
        raise InputError(Problem(folder, None, cause, remedy))
    return listing


def _annotated(
    folder: Path, listing: dict[str, Files], keep_empty: bool, required: bool = True
) -> dict[str, Files]:
    """Leaves out the texts that are not annotated, and says how many they are."""
    annotated = {id: files for id, files in listing.items() if not is_unannotated(files, keep_empty)}
    left_out = [id for id in listing if id not in annotated]
    remedy = "put their annotations in X.ann, or X.a1 and X.a2, beside each X.txt"
    if any(".ann" in listing[id] for id in left_out):
        remedy = "if an empty .ann means that there is nothing to annotate, set corpus.keep_empty=true"
    if required and not annotated:
        raise InputError(Problem(folder, None, f"none of its {len(listing)} text(s) is annotated", remedy))
    if left_out:
        count = f"{len(left_out)} of {len(listing)} texts"
        log.warning(f"{folder}: left out {count} as not annotated ({first_few(left_out)}); {remedy}")
    return annotated


def _answered(path: Path, ids: Collection[str], gold: Sequence[Document]) -> list[Document]:
    """The gold documents that have an answer."""
    answered = [document for document in gold if document.id in ids]
    extra = sorted(set(ids) - {document.id for document in answered})
    if not answered:
        example = f", and gold has {gold[0].id!r}" if gold else ""
        cause = f"no answer matches a gold document (the first is {extra[0]!r}{example})"
        remedy = "check that both are of the same corpus and split; for a holdout or folds, add split=train"
        raise InputError(Problem(path, None, cause, remedy))
    if extra:
        log.warning(f"{path}: ignored {len(extra)} answer(s) with no gold document: {first_few(extra)}")
    return answered
