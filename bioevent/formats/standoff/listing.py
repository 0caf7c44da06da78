"""Groups the files of a folder by document, and finds those that are missing or in conflict."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import is_notice, read_text, walk

# The files of one document, by suffix.
Files = dict[str, Path]
# Where standoff keeps its answers. The shared task on entity relations named its files `.rel`.
ANSWER_SUFFIXES = (".a2", ".rel")
ANNOTATION_SUFFIXES = (".a1", *ANSWER_SUFFIXES, ".ann")

_MAX_BLANK_BYTES = 1000


def list_folder(folder: Path, pattern: str = "*", ignore: Collection[str] = ()) -> dict[str, Files]:
    """Files by document id, sorted. `pattern` is a glob on the stem, and `ignore` suffixes to leave out."""
    if not folder.is_dir():
        cause = "not a folder" if folder.exists() else "no such folder"
        raise InputError(Problem(folder, None, cause, "give a folder of standoff or brat files"))
    wanted = {".txt", *ANNOTATION_SUFFIXES} - {*ignore}
    found: dict[str, Files] = defaultdict(dict)
    for parent, names in walk(folder):
        prefix = "".join(f"{part}/" for part in parent.relative_to(folder).parts)
        for name in names:
            stem, dot, extension = name.rpartition(".")
            suffix = dot + extension.lower()
            if suffix in wanted and fnmatchcase(stem, pattern):
                found[prefix + stem][suffix] = parent / name
    return dict(sorted(found.items()))


def has_answers(files: Files) -> bool:
    return any(suffix in files for suffix in (*ANSWER_SUFFIXES, ".ann"))


def is_readme(files: Files) -> bool:
    """Whether it is a text about the corpus, with no annotation file, rather than a document."""
    return list(files) == [".txt"] and is_notice(files[".txt"])


def is_unannotated(files: Files, keep_empty: bool = False) -> bool:
    """Whether the text has no annotation file, or only the empty .ann that brat needs to open it."""
    if files.keys() == {".txt", ".ann"} and not keep_empty:
        with suppress(InputError):  # A larger file is not blank, and an unreadable one is reported later.
            return not read_text(files[".ann"], _MAX_BLANK_BYTES).strip()
    return list(files) == [".txt"]


def pairing_problem(files: Files, *, needs_text: bool = True) -> Problem | None:
    """Why these files do not make one document, if they do not."""
    if needs_text and ".txt" not in files:
        path = min(files.values())
        return Problem(path, None, f"its text, {path.stem}.txt, is missing", "put the text beside it")
    if ".ann" in files and (standoff := files.get(".a1") or files.get(".a2") or files.get(".rel")):
        cause = f"{standoff.name} annotates the same text"
        return Problem(files[".ann"], None, cause, "keep either the .ann file or the .a1 and .a2 files")
    return None


def missing_answers(files: Files) -> list[Problem]:
    """The problem of a text that needs gold answers and has none."""
    text, remedy = files[".txt"], "add it, empty if the text has no events"
    return [] if has_answers(files) else [Problem(text, None, f"{text.stem}.a2 is missing", remedy)]
