"""Folders of BioNLP standoff (X.txt, X.a1, X.a2) or brat (X.txt, X.ann) files."""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from bioevent.annotation.document import Annotation, Document
from bioevent.errors import InputError, Problem
from bioevent.formats.brat import copied_types, is_link
from bioevent.formats.files import create_files
from bioevent.formats.jsonl import read_jsonl_answers
from bioevent.formats.kinds import is_jsonl
from bioevent.formats.lines import format_line
from bioevent.formats.listing import (
    SUFFIXES,
    Files,
    list_files,
    list_folder,
    mixture_problem,
    pairing_problem,
    some,
)
from bioevent.formats.standoff import read_answer, read_document, scan_event_types
from bioevent.formats.validation import is_safe_id

logger = logging.getLogger(__name__)

Format = Literal["standoff", "brat"]


def iter_folder(
    path: Path | str,
    *,
    answers: bool = True,
    given_types: Collection[str] | None = None,
    pattern: str = "*",
) -> Iterator[Document]:
    """The documents in and below a folder, sorted by id, one in memory at a time.

    Without `answers`, no .a2 file is opened and only given annotations are returned. `given_types`
    names the entity types that are given, and `pattern` is a glob on the stem, such as "PMID-*".
    Missing files are reported by this call, and a file's content when its turn comes.
    """
    folder = Path(path)
    listing = _list_documents(folder, pattern, answers=answers)
    problems = [problem for files in listing.values() if (problem := pairing_problem(files))]
    if answers and not problems:
        problems = _missing_gold(folder, listing)
    if problems:
        raise InputError(*problems)
    event_types = scan_event_types(listing.values())
    documents = (
        read_document(id, files, given_types, event_types, answers=answers) for id, files in listing.items()
    )
    return documents if answers else (document.without_answers() for document in documents)


def read_folder(
    path: Path | str,
    *,
    answers: bool = True,
    given_types: Collection[str] | None = None,
    pattern: str = "*",
) -> list[Document]:
    """All of `iter_folder` at once."""
    return list(iter_folder(path, answers=answers, given_types=given_types, pattern=pattern))


def check_folder(
    path: Path | str, *, given_types: Collection[str] | None = None, pattern: str = "*"
) -> tuple[list[Document], list[Problem]]:
    """The sound documents, and the problems of every file. A folder without any gold is fine."""
    folder = Path(path)
    try:
        listing = _list_documents(folder, pattern, answers=True)
    except InputError as error:
        return [], list(error.problems)
    has_gold = any(map(_has_gold, listing.values()))
    event_types = scan_event_types(listing.values())
    documents: list[Document] = []
    problems: list[Problem] = []
    for id, files in listing.items():
        if problem := pairing_problem(files):
            problems.append(problem)
            continue
        found = [_no_answer_file(files)] if has_gold and not _has_gold(files) else []
        try:
            document = read_document(id, files, given_types, event_types)
        except InputError as error:
            found += error.problems
        if not found:
            documents.append(document)
        problems += found
    return documents, problems


def read_answers(
    path: Path | str, gold: Sequence[Document], given_types: Collection[str] | None = None
) -> dict[str, Document]:
    """A system's answers by document id, from a folder or a .jsonl file. Unanswered documents are absent.

    An .a2 file takes gold's given annotations, unless it has its own .a1 beside it.
    """
    path = Path(path)
    if is_jsonl(path):
        records = read_jsonl_answers(path, {document.id: document.text for document in gold}, given_types)
        return {document.id: records[document.id] for document in _answered(path, records, gold)}

    listing = list_folder(path, suffixes=(".a1", ".a2", ".ann"))
    listing = {id: files for id, files in listing.items() if _has_gold(files)}
    if not listing:
        raise InputError(Problem(path, None, "holds no .a2 or .ann files", "give the folder of predictions"))
    answered = _answered(path, listing, gold)
    if problems := [problem for document in answered if (problem := mixture_problem(listing[document.id]))]:
        raise InputError(*problems)
    # An .ann answer does not say what was given, so follow gold: a site is no more given than a trigger.
    mentions = [mention for document in gold for mention in document.mentions.values()]
    answer_types = scan_event_types(listing.values()) | {mention.type for mention in mentions}
    answer_types -= {mention.type for mention in mentions if mention.given}
    answers = (
        read_answer(listing[document.id], document, given_types, answer_types) for document in answered
    )
    copied = copied_types(path)
    return {answer.id: _with_given(answer, copied) for answer in answers}


def _with_given(answer: Document, types: Collection[str]) -> Document:
    marked = (
        replace(a, given=True) if a.type in types and is_link(a, answer) else a for a in answer.annotations
    )
    return replace(answer, annotations=tuple(marked))


def is_annotated(path: Path) -> bool:
    """Whether this is a folder of texts whose entities are given."""
    return path.is_dir() and any(file.suffix.lower() in (".a1", ".ann") for file in list_files(path))


def folder_format(path: Path | str) -> Format:
    """What a folder holds. One that holds both counts as standoff, which keeps given and answer apart."""
    suffixes = {suffix for files in list_folder(Path(path)).values() for suffix in files}
    return "brat" if ".ann" in suffixes and ".a1" not in suffixes else "standoff"


def write_document(folder: Path | str, document: Document, format: Format) -> None:
    """Write all of a document's files or none of them, and never over an existing one."""
    if not is_safe_id(document.id):
        cause = f"the document id {document.id!r} cannot name a file"
        raise InputError(Problem(Path(folder), None, cause, "rename the document"))
    create_files({Path(folder, name): text for name, text in format_files(document, format).items()})


def format_files(document: Document, format: Format) -> dict[str, str]:
    """The content of each of a document's files, by its path below the folder."""
    contents = {".txt": document.text}
    if format == "brat":
        contents[".ann"] = _lines(document.annotations, document)
    elif format == "standoff":
        contents[".a1"] = _lines([a for a in document.annotations if a.given], document)
        contents[".a2"] = _lines([a for a in document.annotations if not a.given], document)
    else:
        raise ValueError(f"the format is 'standoff' or 'brat', not {format!r}")
    return {document.id + suffix: content for suffix, content in contents.items()}


def _lines(annotations: Sequence[Annotation], document: Document) -> str:
    return "".join(f"{format_line(annotation, document)}\n" for annotation in annotations)


def _list_documents(folder: Path, pattern: str, *, answers: bool) -> dict[str, Files]:
    """The files of each annotated text. A text with no annotation file, such as a README, is no document."""
    listing = list_folder(folder, pattern, SUFFIXES if answers else (".txt", ".a1", ".ann"))
    if not listing:
        cause = "holds no documents" + ("" if pattern == "*" else f" that match {pattern!r}")
        remedy = "give a folder with an X.txt for each text, and X.a1 and X.a2 or X.ann beside it"
        raise InputError(Problem(folder, None, cause, remedy))
    annotated = {id: files for id, files in listing.items() if list(files) != [".txt"]}
    if not annotated:
        cause = "no text has an annotation file, and entities must be given"
        remedy = "put them in an X.a1 or X.ann beside each X.txt"
        raise InputError(Problem(folder, None, cause, remedy))
    if skipped := [f"{id}.txt" for id in listing if id not in annotated]:
        logger.warning("%s: skipped %d text(s) with no annotation file: %s", folder, *some(skipped))
    return annotated


def _has_gold(files: Files) -> bool:
    return ".a2" in files or ".ann" in files


def _missing_gold(folder: Path, listing: dict[str, Files]) -> list[Problem]:
    problems = [_no_answer_file(files) for files in listing.values() if not _has_gold(files)]
    if len(problems) < len(listing):
        return problems
    cause = "holds no gold annotations (.a2 or .ann files), as in a test split"
    return [Problem(folder, None, cause, "use it for prediction, and train or score on an annotated split")]


def _no_answer_file(files: Files) -> Problem:
    text = files[".txt"]
    return Problem(text, None, f"{text.stem}.a2 is missing", "add it, empty if the text has no events")


def _answered(path: Path, ids: Collection[str], gold: Sequence[Document]) -> list[Document]:
    """The gold documents that have an answer."""
    answered = [document for document in gold if document.id in ids]
    strays = sorted(set(ids) - {document.id for document in answered})
    if not answered:
        example = f", and gold has {gold[0].id!r}" if gold else ""
        cause = f"no answer matches a gold document (the first is {strays[0]!r}{example})"
        raise InputError(Problem(path, None, cause, "check that both are of the same corpus and split"))
    if strays:
        logger.warning("%s: ignored %d answer(s) with no gold document: %s", path, *some(strays))
    return answered
