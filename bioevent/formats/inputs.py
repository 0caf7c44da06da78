"""The documents or texts of any input path, one in memory at a time."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.errors import InputError, Problem
from bioevent.formats.bioc import read_bioc_json, read_bioc_xml
from bioevent.formats.folder import is_annotated, iter_folder
from bioevent.formats.jsonl import read_jsonl
from bioevent.formats.kinds import INPUT_SUFFIXES, READABLE, FileKind, file_kind, suffix
from bioevent.formats.listing import list_files, some
from bioevent.formats.outcomes import Outcome, Placed, as_raw, without_repeats
from bioevent.formats.pubmed import read_pubmed
from bioevent.formats.pubtator import read_pubtator
from bioevent.formats.streams import iter_pieces
from bioevent.formats.text import read_paragraphs, read_whole
from bioevent.limits import MAX_DOCUMENT_CHARACTERS

log = logging.getLogger(__name__)

OnError = Callable[[InputError], None]
# The format of each file, or why it cannot be told.
_Kinds = dict[Path, FileKind | InputError]

_READERS: dict[FileKind, Callable[[Path], Iterator[Placed]]] = {
    "jsonl": read_jsonl,
    "pubtator": read_pubtator,
    "pubmed": read_pubmed,
    "bioc-xml": read_bioc_xml,
    "bioc-json": read_bioc_json,
}


def iter_documents(
    path: Path | str, on_error: OnError | None = None, raw: bool = False
) -> Iterator[Document]:
    """The documents, without answers. A bad record is raised, or else passed to `on_error` and skipped.

    With `raw` they lose their entities too, for a model to find its own.
    """
    for outcome in iter_outcomes(path, raw):
        if isinstance(outcome, Document):
            yield outcome
        else:
            (on_error or _raise)(outcome)


def iter_texts(path: Path | str, on_error: OnError | None = None) -> Iterator[str]:
    """The lines of all the text that there is, annotated or not. Ids may repeat, and size is no limit."""
    path = Path(path)
    for file, kind in _kinds(path)[0].items():
        if kind == "text":
            for _, piece in iter_pieces(file, MAX_DOCUMENT_CHARACTERS):
                if isinstance(piece, InputError):
                    raise piece
                yield from _lines(piece)
            continue
        for _, outcome in _read(file, kind, path):
            if isinstance(outcome := as_raw(outcome), Document):
                yield from _lines(outcome.text)
            else:
                (on_error or _raise)(outcome)


def iter_outcomes(path: Path | str, raw: bool = False) -> Iterator[Outcome]:
    """For each record, its document or what is wrong. A broken standoff or brat file is raised.

    `raw` leaves out the annotations.
    """
    path = Path(path)
    wanted = as_raw if raw else _given
    if is_annotated(path):
        yield from map(wanted, iter_folder(path, answers=False))
        return
    kinds, skipped = _kinds(path)
    if any(kind != "text" and isinstance(kind, str) for kind in kinds.values()):
        # Beside files of records, a text is a README or a licence.
        skipped += [file for file, kind in kinds.items() if kind == "text" and _is_whole(file, path)]
    if skipped:
        names = [file.name for file in skipped]
        log.warning("%s: skipped %d file(s) that hold no records: %s", path, *some(names))
    for file in skipped:
        kinds.pop(file, None)
    records = (
        (file, line, wanted(outcome))
        for file, kind in kinds.items()
        for line, outcome in _read(file, kind, path)
    )
    yield from (outcome for _, outcome in without_repeats(records))


def _given(outcome: Outcome) -> Outcome:
    return outcome.without_answers() if isinstance(outcome, Document) else outcome


def _kinds(path: Path) -> tuple[_Kinds, list[Path]]:
    """The files to read, and those of a folder that are XML or JSON of some other kind."""
    if path.is_file():
        if kind := file_kind(path):
            return {path: kind}, []
        remedy = "name JSON Lines .jsonl, or else " * (suffix(path) == ".json") + READABLE
        raise InputError(Problem(path, None, "not of a format that is read", remedy))
    kinds: _Kinds = {}
    foreign = []
    for file in list_files(path) if path.is_dir() else ():
        if suffix(file) in INPUT_SUFFIXES:
            try:
                if kind := file_kind(file):
                    kinds[file] = kind
                else:
                    foreign.append(file)
            except InputError as error:
                kinds[file] = error
    if not kinds:
        raise InputError(Problem(path, None, "no text here", READABLE))
    return kinds, foreign


def _read(file: Path, kind: FileKind | InputError, root: Path) -> Iterator[Placed]:
    """Damage to a file ends its records with one error, and the next file is read as usual."""
    name = Path(file.name if file == root else file.relative_to(root))
    name = (name.with_suffix("") if name.suffix.lower() == ".gz" else name).with_suffix("")
    try:
        if isinstance(kind, InputError):
            raise kind
        if kind == "text":
            yield from (read_whole if _is_whole(file, root) else read_paragraphs)(file, name.as_posix())
        else:
            yield from _READERS[kind](file)
    except InputError as error:
        yield None, error


def _is_whole(text_file: Path, root: Path) -> bool:
    return text_file != root and text_file.suffix.lower() == ".txt"


def _lines(text: str) -> Iterator[str]:
    return (line for line in text.split("\n") if line.strip())


def _raise(error: InputError) -> None:
    raise error
