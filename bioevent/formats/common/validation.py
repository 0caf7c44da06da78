"""Checks a document's ids, references and nesting, whatever format it came from."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from bioevent.annotation.document import Document, Event, Mention, Relation
from bioevent.errors import InputError, Problem
from bioevent.formats.common.offsets import offset_problems
from bioevent.formats.common.problems import Entry
from bioevent.limits import MAX_NESTING

# Leaves room for a suffix in the 255 bytes that file systems allow.
_MAX_NAME_BYTES = 240
# A Windows drive, a backslash, a control character or half a surrogate pair.
_UNSAFE_IN_ID = re.compile(r"\A.:|[\\\x00-\x1f\ud800-\udfff]")


def find_problems(
    text: str, entries: Sequence[Entry], *, gold: bool, unparsed: Collection[str] = ()
) -> list[Problem]:
    """Everything that is wrong with the entries. Only in `gold` must a trigger have its event's type.

    `unparsed` are the ids of malformed lines. A reference to one is not reported as a second problem.
    """
    problems = list(offset_problems(text, entries))
    by_id: dict[str, Entry] = {}
    for entry in entries:
        id = entry.annotation.id
        if id != "*" and (first := by_id.setdefault(id, entry)) is not entry:
            place = f"{first.path.name}:{first.line}" if first.line else "the gold document"
            problems.append(entry.problem(f"{id} is already defined in {place}", "give it an id of its own"))
    for entry in entries:
        if not isinstance(entry.annotation, Mention):
            problems += _reference_problems(entry, by_id, gold, unparsed)
    return [*problems, *_nesting_problems(by_id)]


def is_safe_id(id: str) -> bool:
    """Whether a document id names a visible file below a folder, on every platform."""
    if _UNSAFE_IN_ID.search(id):
        return False
    return all(0 < len(part.encode()) <= _MAX_NAME_BYTES and part[0] != "." for part in id.split("/"))


def require_safe_id(document: Document, output: Path) -> Document:
    """The document, if it can be written to `output` and read back under its id."""
    if not isinstance(document.id, str) or not is_safe_id(document.id):
        cause = f"the document id {document.id!r} cannot name a file"
        raise InputError(Problem(output, None, cause, "rename the document"))
    return document


def _reference_problems(
    entry: Entry, by_id: dict[str, Entry], gold: bool, unparsed: Collection[str]
) -> Iterator[Problem]:
    annotation = entry.annotation
    for id in dict.fromkeys(annotation.referenced_ids):
        if id not in by_id and id not in unparsed:
            cause = f"{annotation.id} refers to {id}, which is not defined"
            yield entry.problem(cause, f"define {id} or drop the reference")
    if isinstance(annotation, Event) and annotation.trigger_id in by_id:
        trigger = by_id[annotation.trigger_id].annotation
        if not isinstance(trigger, Mention):
            cause = f"the trigger of {annotation.id}, {trigger.id}, is not a mention"
            yield entry.problem(cause, "give the id of a T line")
        elif gold and trigger.type != annotation.type:
            cause = f"{annotation.id} has the type {annotation.type} "
            cause += f"but its trigger {trigger.id} has {trigger.type}"
            yield entry.problem(cause, "give both one type, or add a second trigger on the same span")
    if isinstance(annotation, Event | Relation):
        for _, id in annotation.links:
            if id in by_id and not isinstance(by_id[id].annotation, Mention | Event):
                cause = f"{annotation.id} has the argument {id}, which is neither a mention nor an event"
                yield entry.problem(cause, "give the id of a T or E line")


def _nesting_problems(by_id: dict[str, Entry]) -> Iterator[Problem]:
    """Removes the innermost events, level by level. Any that remain are nested too deep or on a cycle."""
    events = (entry.annotation for entry in by_id.values() if isinstance(entry.annotation, Event))
    fillers = {event.id: {link.filler_id for link in event.links} for event in events}
    for _ in range(MAX_NESTING):
        if not (fillers := {id: ids for id, ids in fillers.items() if not fillers.keys().isdisjoint(ids)}):
            return
    if id := min((id for id, ids in fillers.items() if fillers.keys().isdisjoint(ids)), default=None):
        cause = f"{id} nests events more than {MAX_NESTING} deep"
        yield by_id[id].problem(cause, "shorten the chain of events")

    import networkx  # Slow to import, and only a broken document gets this far.

    for component in networkx.strongly_connected_components(networkx.DiGraph(fillers)):
        if on_cycle := fillers.get(id := min(component), set()) & component:
            cause = f"{id} is on a cycle of events, through its argument {min(on_cycle)}"
            yield by_id[id].problem(cause, "remove one argument of the cycle")
