"""Lists, reads and creates UTF-8 files. Byte-order marks and I/O errors are handled here."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NoReturn

from bioevent.errors import InputError, Problem
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

# No file or record within the limits needs more: UTF-8 takes at most 4 bytes a character, and JSON 12.
MAX_TEXT_BYTES = 4 * MAX_DOCUMENT_CHARACTERS
MAX_RECORD_BYTES = 12 * MAX_DOCUMENT_CHARACTERS + 400 * MAX_DOCUMENT_ANNOTATIONS
# A parser takes a few hundred bytes of memory for each tag, attribute or JSON value, however short it is.
MAX_RECORD_PARTS = 12 * MAX_DOCUMENT_ANNOTATIONS

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
_NOTICES = ("readme", "license", "licence", "copying", "changelog", "disclaimer")
BYTE_ORDER_MARK = "\ufeff"
# Concatenated files have a mark at the start of later lines too.
_LEADING_MARKS = re.compile(f"^{BYTE_ORDER_MARK}", re.MULTILINE)


def suffix(path: Path) -> str:
    """In lower case, and without a final `.gz`, `.bz2` or `.xz`."""
    return uncompressed_name(path).suffix.lower()


def uncompressed_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path


def is_notice(path: Path) -> bool:
    """Whether a file is named as a README or a licence is, which lie among documents without being one."""
    return path.name.lower().startswith(_NOTICES)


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
    with reading(path):
        if max_bytes and path.stat().st_size > max_bytes:
            raise too_large(path)
        return decode(path.read_bytes(), path, keep_mark=keep_mark)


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


def too_large(path: Path, line: int | None = None, *, ends_file: bool = False) -> InputError:
    limits = f"{MAX_DOCUMENT_CHARACTERS:,} characters or {MAX_DOCUMENT_ANNOTATIONS:,} annotations"
    cause = f"too large: the limit is {limits}" + ", and the rest of the file is not read" * ends_file
    return InputError(Problem(path, line, cause, "split the document"))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns a failure to read `path` into an error that names the remedy."""
    try:
        yield
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise InputError(Problem(path, None, cause, "check the path and its permissions")) from error


def decode(data: bytes, path: Path, first_line: int = 1, *, keep_mark: bool = False) -> str:
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        cause = f"not UTF-8 (byte 0x{data[error.start]:02X})"
        raise InputError(Problem(path, line, cause, "save the file as UTF-8")) from error
    return text if keep_mark or BYTE_ORDER_MARK not in text else _LEADING_MARKS.sub("", text)
