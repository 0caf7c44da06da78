"""Bytes to text and back, with the errors that a user can put right."""

from contextlib import ExitStack
from pathlib import Path

from bioevent.errors import InputError, Problem
from bioevent.formats.validation import too_large


def read_text(path: Path, max_bytes: int) -> str:
    """Line endings and a byte-order mark stay, because offsets may count them."""
    try:
        if path.stat().st_size > max_bytes:
            raise too_large(path)
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise unreadable(path, error) from error


def decode(data: bytes, path: Path, first_line: int = 1) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        cause = f"not UTF-8 (byte 0x{data[error.start]:02X})"
        raise InputError(Problem(path, line, cause, "save the file as UTF-8")) from error


def unreadable(path: Path, error: OSError) -> InputError:
    cause = f"cannot be read ({error.strerror})"
    return InputError(Problem(path, None, cause, "check the path and its permissions"))


def create_files(contents: dict[Path, str]) -> None:
    """Create all of the files or none: half a document would later read as one with fewer events."""
    with ExitStack() as undo:
        for path, content in contents.items():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(content.encode())
            except FileExistsError as error:
                problem = Problem(Path(error.filename), None, "already exists", "write to a new folder")
                raise InputError(problem) from error
            except OSError as error:
                cause = f"cannot be written ({error.strerror})"
                raise InputError(Problem(path, None, cause, "check the folder and its disk")) from error
        undo.pop_all()
