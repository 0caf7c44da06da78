"""Checks that a document's annotations hang together, whatever format they came from."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PureWindowsPath

from bioevent.annotation.document import (
    Event,
    Mention,
    Relation,
)
from bioevent.errors import InputError, Problem
from bioevent.formats.entry import Entry
from bioevent.formats.offsets import offset_problems
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS, MAX_NESTING

# No file or record within the limits needs more: UTF-8 takes at most 4 bytes a character, and JSON 12.
MAX_TEXT_BYTES = 4 * MAX_DOCUMENT_CHARACTERS
MAX_RECORD_BYTES = 12 * MAX_DOCUMENT_CHARACTERS + 400 * MAX_DOCUMENT_ANNOTATIONS

# Leaves room for a suffix in the 255 bytes that file systems allow.
_MAX_NAME_BYTES = 240


def find_problems(
    text: str, entries: Sequence[Entry], *, gold: bool, unparsed: Collection[str] = ()
) -> list[Problem]:
    """Everything wrong. Only in `gold` must a trigger have its event's type.

    `unparsed` are the ids of malformed lines: a reference to one is no second problem.
    """
    problems = list(offset_problems(text, entries))
    by_id: dict[str, Entry] = {}
    for entry in entries:
        id = entry.annotation.id
        first = by_id.setdefault(id, entry)
        if first is not entry and id != "*":
            place = f"{first.path.name}:{first.line}" if first.line else "the gold document"
            problems.append(entry.problem(f"{id} is already defined in {place}", "give it an id of its own"))
    by_id.pop("*", None)
    for entry in entries:
        if not isinstance(entry.annotation, Mention):
            problems += _reference_problems(entry, by_id, gold, unparsed)
    problems += _nesting_problems(by_id)
    return problems


def is_safe_id(id: str) -> bool:
    """Whether a document id names a visible file below a folder, on any platform's reading of it."""
    if "\\" in id or PureWindowsPath(id).drive or any(c < " " or "\ud800" <= c <= "\udfff" for c in id):
        return False
    return all(0 < len(part.encode()) <= _MAX_NAME_BYTES and part[0] != "." for part in id.split("/"))


def too_large(path: Path, line: int | None = None) -> InputError:
    limits = f"{MAX_DOCUMENT_CHARACTERS:,} characters or {MAX_DOCUMENT_ANNOTATIONS:,} annotations"
    return InputError(Problem(path, line, f"too large: the limit is {limits}", "split the document"))


def _reference_problems(
    entry: Entry, by_id: dict[str, Entry], gold: bool, unparsed: Collection[str]
) -> Iterator[Problem]:
    annotation = entry.annotation
    for id in dict.fromkeys(annotation.referenced_ids):
        if id not in by_id and id not in unparsed:
            yield entry.problem(
                f"{annotation.id} refers to {id}, which is not defined", f"define {id} or drop the reference"
            )
    if isinstance(annotation, Event) and annotation.trigger_id in by_id:
        trigger = by_id[annotation.trigger_id].annotation
        if not isinstance(trigger, Mention):
            yield entry.problem(
                f"the trigger of {annotation.id}, {trigger.id}, is not a mention", "give the id of a T line"
            )
        elif gold and trigger.type != annotation.type:
            yield entry.problem(
                f"{annotation.id} has the type {annotation.type} but its trigger {trigger.id} "
                f"has {trigger.type}",
                "give both one type, or add a second trigger on the same span",
            )
    if isinstance(annotation, Event | Relation):
        for _, id in annotation.links:
            if id in by_id and not isinstance(by_id[id].annotation, Mention | Event):
                yield entry.problem(
                    f"{annotation.id} has the argument {id}, which is neither a mention nor an event",
                    "give the id of a T or E line",
                )


def _nesting_problems(by_id: dict[str, Entry]) -> Iterator[Problem]:
    """Peels events off from the innermost outwards, so that no depth of nesting recurses."""
    events = {id: entry.annotation for id, entry in by_id.items() if isinstance(entry.annotation, Event)}
    inner = {id: {filler for _, filler in e.links if filler in events} for id, e in events.items()}
    outer = defaultdict(list)
    for id, fillers in inner.items():
        for filler in fillers:
            outer[filler].append(id)

    level, depth = [id for id in events if not inner[id]], 1
    while level:
        if depth == MAX_NESTING + 1:
            cause = f"{min(level)} nests events more than {MAX_NESTING} deep"
            yield by_id[min(level)].problem(cause, "shorten the chain of events")
        freed = []
        for filler in level:
            for id in outer[filler]:
                inner[id].remove(filler)
                if not inner[id]:
                    freed.append(id)
        level, depth = freed, depth + 1

    # What remains is on a cycle or leads to one.
    visited_from: dict[str, str] = {}
    for start in (id for id in events if inner[id]):
        id = start
        while id not in visited_from:
            visited_from[id] = start
            id = min(inner[id])
        if visited_from[id] == start:
            cause = f"{id} is on a cycle of events, through its argument {min(inner[id])}"
            yield by_id[id].problem(cause, "remove one argument of the cycle")
