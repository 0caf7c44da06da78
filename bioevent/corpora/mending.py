"""Drops the lines of a downloaded document for which the reader would refuse the whole corpus."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from bioevent.formats.common.offsets import text_as_annotated
from bioevent.formats.common.problems import Entry, Malformed
from bioevent.formats.common.validation import find_problems
from bioevent.formats.standoff.lines import parse_line

log = logging.getLogger(__name__)


def mend_folder(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The standoff and brat documents among `files`. A text with no annotation file is not one."""
    mended, dropped = {}, 0
    for id in (name.removesuffix(".txt") for name in files if name.endswith(".txt")):
        names = [f"{id}.a1", f"{id}.a2"] if f"{id}.a1" in files else [f"{id}.ann"]
        if names[0] not in files:
            continue
        lines = {name: files.get(name, b"").decode("utf-8-sig").split("\n") for name in names}
        faulty = _faulty_lines(files[f"{id}.txt"].decode(), lines)
        dropped += len(faulty)
        mended[f"{id}.txt"] = files[f"{id}.txt"]
        for name in names:
            kept = (line for number, line in enumerate(lines[name]) if (name, number) not in faulty)
            mended[name] = "\n".join(kept).encode()
    if dropped:
        log.info("Dropped %d annotation(s) that were faulty or referred to nothing", dropped)
    return mended


def _faulty_lines(saved: str, lines: Mapping[str, list[str]]) -> set[tuple[str, int | None]]:
    """Such as an empty span, a reference to nothing, or an event whose trigger has another type."""
    filled = {(name, n): line for name in lines for n, line in enumerate(lines[name]) if line.strip()}
    entries: dict[tuple[str, int | None], Entry] = {}
    for (name, number), line in filled.items():
        with suppress(Malformed):
            annotation, quote = parse_line(line.lstrip(" ").rstrip("\r"))
            entries[name, number] = Entry(annotation, Path(name), number, quote)
    text = text_as_annotated(saved, list(entries.values()))
    # Whatever refers to a dropped line is the next round's problem.
    while problems := find_problems(text, list(entries.values()), gold=True):
        for problem in problems:
            entries.pop((problem.path.name, problem.line), None)
    return {place for place in filled if place not in entries}
