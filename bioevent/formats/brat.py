"""The annotation.conf without which brat flags every annotation of a folder as unknown."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from bioevent.annotation.document import Annotation, Attribute, Document, Equivalence, Event, Relation
from bioevent.formats.files import create_files

_ANY_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"

_COPIED = "# Copied from the input, not predicted:"


def is_link(annotation: Annotation, document: Document) -> bool:
    """Whether it is a relation between mentions, or an attribute of one."""
    return isinstance(annotation, Relation | Attribute) and all(
        id in document.mentions for id in annotation.referenced_ids
    )


def copied_types(folder: Path) -> set[str]:
    """What `AnnotationConf.text` was told was copied. Scoring it would credit a system with its input."""
    path = folder / AnnotationConf.FILE_NAME
    first_line = path.read_bytes().partition(b"\n")[0].decode(errors="replace") if path.is_file() else ""
    return set(first_line.removeprefix(_COPIED).split()) if first_line.startswith(_COPIED) else set()


class AnnotationConf:
    """Gathers types from documents as they stream by: `add` each, then `write`."""

    FILE_NAME = "annotation.conf"

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self._mention_types: set[str] = set()
        # The types of the fillers, by event type and role, and by relation type and labels.
        self._events: dict[str, dict[str, set[str]]] = {}
        self._relations: dict[tuple[str, ...], dict[str, set[str]]] = {}
        self._repeated_roles: set[tuple[str, str]] = set()
        self._members: dict[str, set[str]] = defaultdict(set)
        self._targets: dict[str, set[str]] = defaultdict(set)
        self._values: dict[str, set[str]] = defaultdict(set)
        # The types of the relations and attributes that involve no event.
        self.link_types: set[str] = set()
        for document in documents:
            self.add(document)

    def add(self, document: Document) -> None:
        types = {annotation.id: annotation.type for annotation in document.annotations}
        self._mention_types.update(mention.type for mention in document.mentions.values())
        for annotation in document.annotations:
            if is_link(annotation, document):
                self.link_types.add(annotation.type)
            match annotation:
                case Event():
                    self._add_event(annotation, types)
                case Relation():
                    labels = sorted(label for label, _ in annotation.links)
                    fillers = self._relations.setdefault((annotation.type, *labels), defaultdict(set))
                    for label, filler in annotation.links:
                        fillers[label].add(types[filler])
                case Equivalence():
                    self._members[annotation.type].update(types[id] for id in annotation.members)
                case Attribute():
                    self._targets[annotation.type].add(types[annotation.target])
                    if annotation.value:
                        self._values[annotation.type].add(annotation.value)

    def write(self, folder: Path | str) -> None:
        """Create `folder`/annotation.conf, never over an existing one."""
        create_files({Path(folder, self.FILE_NAME): self.text()})

    def text(self, copied: Collection[str] = ()) -> str:
        """`copied` are types of relation and attribute that came with the input, which no .ann can say."""
        sections = {
            "entities": sorted(self._mention_types - self._events.keys()),
            "relations": [_ANY_OVERLAP, *self._relation_lines()],
            "events": self._event_lines(),
            "attributes": self._attribute_lines(),
        }
        text = "\n\n".join("\n".join([f"[{name}]", *lines]) for name, lines in sections.items())
        return f"{_COPIED} {' '.join(sorted(copied))}\n\n" * bool(copied) + f"{text}\n"

    def _add_event(self, event: Event, types: dict[str, str]) -> None:
        fillers = self._events.setdefault(event.type, defaultdict(set))
        uses = Counter(argument.role for argument in event.links)
        for argument in event.links:
            fillers[argument.role].add(types[argument.filler_id])
            if uses[argument.role] > 1 or argument.number > 1:
                self._repeated_roles.add((event.type, argument.role))

    def _relation_lines(self) -> Iterable[str]:
        for (type, *_), fillers in sorted(self._relations.items()):
            yield _line(type, fillers)
        for type, members in sorted(self._members.items()):
            yield _line(type, {"Arg1": members, "Arg2": members, "<REL-TYPE>": {"symmetric-transitive"}})

    def _event_lines(self) -> Iterable[str]:
        """Every role is optional: `?` allows at most one filler, and `*` any number."""
        for type, fillers in sorted(self._events.items()):
            marks = {role: "*" if (type, role) in self._repeated_roles else "?" for role in sorted(fillers)}
            yield _line(type, {role + mark: fillers[role] for role, mark in marks.items()})

    def _attribute_lines(self) -> Iterable[str]:
        for type, targets in sorted(self._targets.items()):
            yield _line(type, {"Arg": targets, "Value": self._values[type]})


def _line(type: str, choices: dict[str, set[str]]) -> str:
    fields = [f"{key}:{'|'.join(map(_term, sorted(names)))}" for key, names in choices.items() if names]
    return f"{type}\t{', '.join(fields)}".rstrip()


def _term(name: str) -> str:
    """The syntax cannot escape its separators, and one of them in a name would spoil the whole file."""
    return re.sub(r"[\s,|]", "_", name)
