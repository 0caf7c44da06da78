"""Reads the input's entity types as the model's, such as PubTator's Gene as GENIA's Protein."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import yaml

from bioevent.annotation.document import Document, Mention
from bioevent.errors import BioeventError
from bioevent.settings import CONF

HOW_TO_MAP = "map one with entity_types={NAME:KNOWN}"


@dataclass
class Unusable:
    """What a model could not use: entities of unknown types, and raw documents if it has no tagger."""

    entities: Counter[str] = field(default_factory=Counter)
    raw: int = 0

    def __add__(self, other: "Unusable") -> "Unusable":
        return Unusable(self.entities + other.entities, self.raw + other.raw)


def map_entity_types(
    known: Collection[str], wanted: Mapping[str, str], same_types: Iterable[Sequence[str]] | None
) -> dict[str, str]:
    """The model's name for each input type that differs. `same_types` defaults to those in `conf/`."""
    for name, target in wanted.items():
        if target not in known:
            raise BioeventError(
                f"entity_types maps {name} to {target}, but the model knows only {', '.join(known)}; "
                "map it to one of these"
            )
    if same_types is None:
        same_types = yaml.safe_load((CONF / "same_types.yaml").read_bytes())["same_types"]
    mapping: dict[str, str] = {}
    for names in same_types:
        if first := next((name for name in names if name in known), None):
            mapping |= {name: first for name in names if name not in known}
    return mapping | dict(wanted)


def with_entity_types(document: Document, types_by_id: Mapping[str, str]) -> Document:
    if not types_by_id:
        return document
    annotations = tuple(
        replace(a, type=types_by_id[a.id]) if isinstance(a, Mention) and a.id in types_by_id else a
        for a in document.annotations
    )
    return replace(document, annotations=annotations)


def describe_counts(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.most_common())
