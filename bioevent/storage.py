"""Where derived files live, and how to write a file so that a crash cannot damage it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from platformdirs import user_cache_path

from bioevent.errors import BioeventError


def cache_folder(name: str) -> Path:
    """A subfolder of the user's cache. `XDG_CACHE_HOME` is honoured on every platform."""
    home = os.environ.get("XDG_CACHE_HOME")
    folder = (Path(home) / "bioevent" if home else user_cache_path("bioevent")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path` and rename, so that `path` is at all times the whole old or the whole new file."""
    partial = path.with_name(f".{path.name}.{uuid4().hex[:8]}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, contents: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path) as file:
        file.write(f"{json.dumps(contents, indent=2)}\n".encode())


def require_unused(path: Path, key: str = "output") -> None:
    """Commands write only where nothing stands: to a new file, or a new or empty folder."""
    if path.exists() and (path.is_file() or any(path.iterdir())):
        raise BioeventError(f"{path} already exists, and nothing is ever overwritten; choose another {key}=")
