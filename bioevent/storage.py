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

# A run writes the first when it starts, and the second when it has finished.
CONFIG_FILE = "config.yaml"
REPORT_FILE = "report.json"
# How the name of a file starts while it is being written.
PARTIAL = ".partial-"


def as_paths(value: object) -> list[Path]:
    """A setting that is one path or a list of them."""
    return [Path(str(path)).expanduser() for path in (value if isinstance(value, list | tuple) else [value])]


def cache_folder(name: str) -> Path:
    """A subfolder of the user's cache. `XDG_CACHE_HOME` is honoured on every platform."""
    home = os.environ.get("XDG_CACHE_HOME")
    folder = (Path(home) / "bioevent" if home else user_cache_path("bioevent")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write in place of `path`, which is at all times the whole old or the whole new file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The name ends as `path` does, for libraries that choose a format by it.
    partial = path.with_name(f"{PARTIAL}{uuid4().hex[:8]}-{path.name}")
    try:
        yield partial
        with partial.open("ab") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if error.filename in (None, str(partial)):  # A full disk does not say which file it refused.
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    with replacing(path) as partial, partial.open("xb") as file:
        yield file


def write_json(path: Path, contents: object) -> None:
    with write_atomically(path) as file:
        file.write(f"{json.dumps(contents, indent=2)}\n".encode())


def require_unused(path: Path, key: str = "output", *, folder: bool = False) -> None:
    """Commands write only where nothing stands: to a new file, or for a `folder` a new or empty one."""
    if path.exists() and (not folder or path.is_file() or any(path.iterdir())):
        raise BioeventError(f"{path} already exists, and nothing is ever overwritten; choose another {key}=")


def require_outside(output: Path, source: Path) -> None:
    if output.resolve().is_relative_to(source.resolve()):
        raise BioeventError(f"{output} is inside {source}, where it would pass for input; write elsewhere")
