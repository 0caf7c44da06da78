"""Finds the files of each document in a folder, and what is missing among them."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NoReturn

from bioevent.errors import InputError, Problem

# The files of one document, by suffix.
Files = dict[str, Path]

SUFFIXES = (".txt", ".a1", ".a2", ".ann")


def list_folder(folder: Path, pattern: str = "*", suffixes: tuple[str, ...] = SUFFIXES) -> dict[str, Files]:
    """Files by document id, sorted. `pattern` is a glob on the stem."""
    if not folder.is_dir():
        cause = "not a folder" if folder.exists() else "no such folder"
        raise InputError(Problem(folder, None, cause, "give a folder of standoff or brat files"))
    found: dict[str, Files] = defaultdict(dict)
    for parent, names in _walk(folder):
        prefix = "".join(f"{part}/" for part in parent.relative_to(folder).parts)
        for name in names:
            stem, dot, extension = name.rpartition(".")
            suffix = dot + extension.lower()
            if suffix in suffixes and not name.startswith(".") and fnmatchcase(stem, pattern):
                found[prefix + stem][suffix] = parent / name
    return dict(sorted(found.items()))


def list_files(folder: Path) -> Iterator[Path]:
    """Every visible file in and below a folder, in an order that does not depend on the file system."""
    for parent, names in _walk(folder):
        yield from (parent / name for name in sorted(names) if not name.startswith("."))


def some(names: Sequence[str]) -> tuple[int, str]:
    """How many there are, and the first few, for a message."""
    return len(names), ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")


def pairing_problem(files: Files) -> Problem | None:
    """Why these files do not make one document, if they do not."""
    if ".txt" not in files:
        path = min(files.values())
        return Problem(path, None, f"its text, {path.stem}.txt, is missing", "put the text beside it")
    return mixture_problem(files)


def mixture_problem(files: Files) -> Problem | None:
    standoff = files.get(".a1") or files.get(".a2")
    if standoff and ".ann" in files:
        cause = f"{standoff.name} annotates the same text"
        return Problem(files[".ann"], None, cause, "keep either the .ann file or the .a1 and .a2 files")
    return None


def _walk(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each visible folder, once, and its file names. Splits are often put together from links."""
    visited = set()
    for root, subfolders, names in os.walk(folder, onerror=_refuse, followlinks=True):
        parent = Path(root)
        if parent.resolve() in visited:
            subfolders.clear()
            continue
        visited.add(parent.resolve())
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield parent, names


def _refuse(error: OSError) -> NoReturn:
    cause = f"cannot be listed ({error.strerror})"
    raise InputError(Problem(Path(error.filename), None, cause, "check its permissions")) from error
