"""Fits the input's entity types to the model's."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.errors import BioeventError
from bioevent.formats.inputs import iter_outcomes

MAPPING = "map one with entity_types={NAME:KNOWN}"


def choose_entity_types(
    wanted: Mapping[str, str], same_types: Iterable[Sequence[str]], known: Collection[str]
) -> dict[str, str]:
    """For each type that is to be read as another, the model's name."""
    for name, target in wanted.items():
        if target not in known:
            raise BioeventError(
                f"entity_types maps {name} to {target}, but the model knows only {', '.join(known)}; "
                "map it to one of these"
            )
    chosen: dict[str, str] = {}
    for names in same_types:
        if first := next((name for name in names if name in known), None):
            chosen |= {name: first for name in names if name not in known}
    return chosen | dict(wanted)


def require_usable_entities(
    source: Path, first: Iterable[Document], known: Collection[str], mapped: Collection[str]
) -> None:
    """An input with none would give no events, after hours. It is read only until one turns up."""
    usable = {*known, *mapped}
    types = {entity.type for document in first for entity in document.entities}
    if not types or not types.isdisjoint(usable):
        return
    counts: Counter[str] = Counter()
    for outcome in iter_outcomes(source):
        if isinstance(outcome, Document):
            counts.update(entity.type for entity in outcome.entities)
            if not counts.keys().isdisjoint(usable):
                return
    raise BioeventError(
        f"{source}: its entities are {describe(counts)}, but the model knows only {', '.join(known)}; "
        f"{MAPPING}, or set find_entities=true"
    )


def describe(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.most_common())
