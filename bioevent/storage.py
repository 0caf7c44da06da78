"""Where files may be written, and how to write one so that a crash cannot damage it."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from bioevent.errors import BioeventError, InputError, Problem

# A run writes the first when it starts, and the second when it has finished.
CONFIG_FILE = "config.yaml"
REPORT_FILE = "report.json"
# A run's answers for the documents that it was scored on.
PREDICTIONS_FILE = "predictions.jsonl"
# How the name of a file starts while it is being written.
PARTIAL = ".partial-"
LOCK_FILE = ".lock"


def as_paths(value: object) -> list[Path]:
    """A setting that is one path or a list of them."""
    return [Path(str(path)).expanduser() for path in (value if isinstance(value, list | tuple) else [value])]


def is_run(folder: Path) -> bool:
    """Whether `train` has begun a run here. Other programs write a `config.yaml` too."""
    return (folder / CONFIG_FILE).is_file() and any((folder / n).exists() for n in ("train.log", REPORT_FILE))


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


@contextmanager
def sole_writer(output: Path, lock: Path | None = None) -> Iterator[None]:
    """Refuses a second run on one output. The lock lies in the output folder, unless it is given.

    It ends with its process, however that dies. Folders made for it go again, if they stay empty.
    """
    lock = lock or output / LOCK_FILE
    new_folders = [folder for folder in lock.parents if not folder.exists()]
    lock.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise BioeventError(f"another run is writing {output}; wait for it, or stop it") from None
    with held:
        try:
            yield
        finally:
            # While it is held, or the file might be the next run's already. Windows removes it on release.
            with suppress(OSError):
                lock.unlink()
                for folder in new_folders:
                    folder.rmdir()


def file_suffix(output: Path | str) -> str:
    """The suffix, in lower case, of an output that is named like a file. For a folder's name, "".

    A number, as in `run-0.5` or `out.v2`, is no suffix. A final slash always makes a folder's name.
    """
    suffix = Path(output).suffix.lower()
    is_folder = str(output).endswith(("/", os.sep)) or Path(output).is_dir()
    return "" if is_folder or not re.fullmatch(r"\.(?!v\d)[a-z][a-z0-9]{0,9}", suffix) else suffix


def require_existing(path: Path) -> None:
    if not path.exists():
        raise InputError(Problem(path, None, "no such file or folder", "check the path"))


def require_unused(path: Path, key: str = "output", *, folder: bool = False) -> None:
    """Commands write only where nothing stands: to a new file, or for a `folder` a new or empty one."""
    is_empty = path.is_dir() and all(each.name == LOCK_FILE for each in path.iterdir())
    if path.exists() and not (folder and is_empty):
        raise BioeventError(f"{path} already exists, and nothing is ever overwritten; choose another {key}=")


def require_new_brat_folder(output: str, sources: Iterable[Path]) -> None:
    """Automatic labels must not land among the `sources`, where they would pass for input or for gold."""
    require_unused(Path(output), folder=True)
    if suffix := file_suffix(output):
        raise BioeventError(f"the output is a folder of brat files, not a {suffix} file; end output= in /")
    for source in sources:
        require_outside(Path(output), source)


def require_outside(output: Path, source: Path) -> None:
    if output.resolve().is_relative_to(source.resolve()):
        raise BioeventError(f"{output} is inside {source}, where it would pass for input; write elsewhere")
