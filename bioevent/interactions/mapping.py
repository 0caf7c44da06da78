"""Which entity, event and relation types play which part. The defaults are in `conf/`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path
from typing import Any, TypeGuard

import yaml

from bioevent.annotation.document import Document, Event, Link, Mention
from bioevent.errors import InputError, Problem
from bioevent.settings import CONF

MODIFICATIONS = (
    "phosphorylates",
    "dephosphorylates",
    "ubiquitinates",
    "acetylates",
    "methylates",
    "modifies",
)
RELATIONS = ("binds", "increases", "decreases", "regulates", *MODIFICATIONS)
OPPOSITES = {
    "increases": "decreases",
    "decreases": "increases",
    "phosphorylates": "dephosphorylates",
    "dephosphorylates": "phosphorylates",
}
NOTHING = "nothing"

_DEFAULTS = CONF / "interaction_mapping.yaml"
_MAX_BYTES = 1_000_000
_PARTS = {
    "entities": ("genes", "others", NOTHING),
    "roles": ("cause", "theme", "site", NOTHING),
    "attributes": ("negated", "speculated", NOTHING),
    "events": (*RELATIONS, "activity", NOTHING),
    "relations": (*RELATIONS, NOTHING),
}
_LAYOUT = "write it like 'events: {increases: [Upregulation]}' or 'entities: {genes: [Enzyme]}'"


class Parts(dict[str, str | None]):
    """The part that each type plays, or None if no file names it. A type is looked up once."""

    def __init__(self, files: Iterable[dict[str, str]]) -> None:
        self.files = list(files)

    def __missing__(self, type: str) -> str | None:
        name, part = type.lower(), None
        for parts in self.files:
            matching = (parts[pattern] for pattern in parts if fnmatchcase(name, pattern))
            part = parts.get(name) or next(matching, part)
        self[type] = part
        return part


@dataclass(frozen=True)
class Mapping:
    entities: Parts
    roles: Parts
    attributes: Parts
    events: Parts
    relations: Parts

    def is_entity(self, item: Mention | Event) -> TypeGuard[Mention]:
        """Whether it can be a source or a target."""
        return isinstance(item, Mention) and self.entities[item.type] not in (None, NOTHING)

    def unmapped_types(self, document: Document) -> Iterator[str]:
        """The type of each event and relation, and of each of their causes and themes, that no file names."""
        items = [(event, self.events) for event in document.events.values()]
        for item, parts in [
            *items,
            *((relation, self.relations) for relation in document.relations.values()),
        ]:
            if parts[item.type] is None:
                yield item.type
            elif parts[item.type] != NOTHING:
                for link in item.links:
                    mention = document.mentions.get(link.filler_id)
                    if mention and self.role(link) in ("cause", "theme") and not self.entities[mention.type]:
                        yield mention.type

    def role(self, link: Link) -> str | None:
        return self.roles[link.label] or self.roles[link.role]


def load_mapping(path: str | PathLike[str] | None = None) -> Mapping:
    """The default mapping, under the entries of the YAML file at `path`."""
    files = [_read(_DEFAULTS), *([_read(Path(path))] if path else [])]
    return Mapping(**{section: Parts(file.get(section, {}) for file in files) for section in _PARTS})


def _read(path: Path) -> dict[str, dict[str, str]]:
    """Each section, from a type in lower case to its part."""

    def refuse(node: yaml.Node, cause: str, remedy: str = _LAYOUT) -> InputError:
        return InputError(Problem(path, node.start_mark.line + 1, cause, remedy))

    def entries(node: yaml.Node, keys: Iterable[str]) -> Iterable[tuple[str, yaml.Node]]:
        if not isinstance(node, yaml.MappingNode):
            raise refuse(node, f"expected some of {', '.join(keys)}, each with a colon")
        for key, value in node.value:
            if key.value not in list(keys):
                raise refuse(key, f"there is no '{key.value}'", f"choose from: {', '.join(keys)}")
            yield key.value, value

    sections: dict[str, dict[str, str]] = {}
    for section, node in entries(root, _PARTS) if (root := _compose(path)) else ():
        parts = sections.setdefault(section, {})
        for part, types in entries(node, _PARTS[section]):
            for type in types.value if isinstance(types, yaml.SequenceNode) else [types]:
                if not isinstance(type, yaml.ScalarNode):
                    raise refuse(type, "expected the name of a type")
                if (other := parts.setdefault(type.value.lower(), part)) != part:
                    raise refuse(type, f"{type.value} is already under {other}", "give each type one part")
    return sections


def _compose(path: Path) -> Any:
    """YAML's nodes know their lines, and leave a type such as `NO` or `1` as text."""
    if not path.is_file() or path.stat().st_size > _MAX_BYTES:
        cause = f"not a file of at most {_MAX_BYTES:,} bytes"
        raise InputError(Problem(path, None, cause, "give mapping= a small YAML file"))
    try:
        return yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"not valid YAML ({getattr(error, 'problem', None) or 'it is not UTF-8 text'})"
        raise InputError(Problem(path, mark and mark.line + 1, cause, _LAYOUT)) from None
