"""Lists, reads and creates UTF-8 files. Gzip, byte-order marks and I/O errors are handled here."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from bioevent.errors import InputError, Problem
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

# No file or record within the limits needs more: UTF-8 takes at most 4 bytes a character, and JSON 12.
MAX_TEXT_BYTES = 4 * MAX_DOCUMENT_CHARACTERS
MAX_RECORD_BYTES = 12 * MAX_DOCUMENT_CHARACTERS + 400 * MAX_DOCUMENT_ANNOTATIONS

BYTE_ORDER_MARK = "\ufeff"
# Concatenated files have a mark at the start of later lines too.
_LEADING_MARKS = re.compile(f"^{BYTE_ORDER_MARK}", re.MULTILINE)


def suffix(path: Path) -> str:
    """In lower case, and without a final `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def walk(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each visible folder with its visible file names, sorted. Symbolic links are followed, once."""

    def refuse(error: OSError) -> NoReturn:
        cause = f"cannot be listed ({error.strerror})"
        raise InputError(Problem(Path(error.filename), None, cause, "check its permissions")) from error

    visited = set()
    for root, subfolders, names in os.walk(folder, onerror=refuse, followlinks=True):
        parent = Path(root)
        if parent.resolve() in visited:
            subfolders.clear()
            continue
        visited.add(parent.resolve())
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield parent, sorted(name for name in names if not name.startswith("."))


def list_files(path: Path) -> Iterator[Path]:
    """Every visible file in and below a folder. Nothing if `path` is not a folder."""
    return (parent / name for parent, names in (walk(path) if path.is_dir() else ()) for name in names)


def read_text(path: Path, max_bytes: int | None = None, *, keep_mark: bool = False) -> str:
    """Line endings are kept. A document's text needs `keep_mark`, since offsets may count the mark."""
    with _reading(path):
        if max_bytes and path.stat().st_size > max_bytes:
            raise too_large(path)
        return _decode(path.read_bytes(), path, keep_mark=keep_mark)


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """The decompressed content, after any byte-order mark."""
    mark = BYTE_ORDER_MARK.encode()
    with _reading(path), gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        if file.read(len(mark)) != mark:
            file.seek(0)
        yield file


def iter_pieces(path: Path, size: int) -> Iterator[tuple[int, str | InputError]]:
    """Numbered lines with their endings, cut into pieces of at most `size`. One not in UTF-8 is an error."""
    number = 1
    # Invalid bytes are let through at first, so that they spoil only their own line.
    with open_bytes(path) as data, io.TextIOWrapper(data, "utf-8", "surrogateescape") as file:
        for piece in iter(partial(file.readline, size), ""):
            try:
                yield number, _decode(piece.encode("utf-8", "surrogateescape"), path, number)
            except InputError as error:
                yield number, error
            if piece.endswith("\n"):
                number += 1


def iter_lines(path: Path, limit: int) -> Iterator[tuple[int, str | InputError]]:
    """Numbered lines that are not blank, without endings. One of over `limit` characters is an error."""
    previous = 0
    # The spare character is for a byte-order mark, so that a line that was cut is always over the limit.
    for number, piece in iter_pieces(path, limit + 2):
        if number == previous:
            continue
        previous = number
        if isinstance(piece, InputError):
            yield number, piece
        elif len(line := piece.removesuffix("\n")) > limit:
            yield number, too_large(path, number)
        elif line.strip():
            yield number, line


def create_files(contents: dict[Path, str]) -> None:
    """Create all of the files or none: half a document would later read as one with fewer events."""
    with ExitStack() as undo:
        for path, content in contents.items():
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(content.encode())
        undo.pop_all()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write `path` into an error that names the remedy."""
    try:
        yield
    except FileExistsError as error:
        problem = Problem(Path(error.filename), None, "already exists", "write to a new folder")
        raise InputError(problem) from error
    except OSError as error:
        cause = f"cannot be written ({error.strerror})"
        raise InputError(Problem(path, None, cause, "check the folder and its disk")) from error


def too_large(path: Path, line: int | None = None) -> InputError:
    limits = f"{MAX_DOCUMENT_CHARACTERS:,} characters or {MAX_DOCUMENT_ANNOTATIONS:,} annotations"
    return InputError(Problem(path, line, f"too large: the limit is {limits}", "split the document"))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(Problem(path, None, "not a whole gzip file", "fetch it again")) from error
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise InputError(Problem(path, None, cause, "check the path and its permissions")) from error


def _decode(data: bytes, path: Path, first_line: int = 1, *, keep_mark: bool = False) -> str:
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        cause = f"not UTF-8 (byte 0x{data[error.start]:02X})"
        raise InputError(Problem(path, line, cause, "save the file as UTF-8")) from error
    return text if keep_mark or BYTE_ORDER_MARK not in text else _LEADING_MARKS.sub("", text)
