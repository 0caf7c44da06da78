"""The annotation.conf of written brat folders, without which brat flags every annotation as unknown.

Its first line also lists the types that were copied from the input, so that they are not scored.
"""

import logging
import re
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bioevent.annotation.document import Annotation, Attribute, Document, Equivalence, Event, Relation
from bioevent.errors import InputError
from bioevent.formats.common.files import create_files
from bioevent.formats.standoff.project import ANNOTATION_CONF, conf_files
from bioevent.formats.standoff.rules import Rules

log = logging.getLogger(__name__)

_ANY_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
_COPIED = "# Copied from the input, not predicted:"


def read_copied_types(folder: Path) -> set[str]:
    """The relation and attribute types that a folder's annotation.conf lists as copied from the input."""
    path = folder / ANNOTATION_CONF
    first_line = path.read_bytes().partition(b"\n")[0].decode(errors="replace") if path.is_file() else ""
    return set(first_line.removeprefix(_COPIED).split()) if first_line.startswith(_COPIED) else set()


def mark_copied(answer: Document, types: Collection[str]) -> Document:
    """Marks relations and attributes of these types as given, so that a system gets no credit for them."""
    marked = (
        replace(a, given=True) if a.type in types and _on_mentions(a) else a for a in answer.annotations
    )
    return replace(answer, annotations=tuple(marked)) if types else answer


class AnnotationConf:
    """Gathers types from documents as they stream by: `add` each, then `write`."""

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self._mention_types: set[str] = set()
        # The types of the fillers, by event type and role, and by relation type and labels.
        self._events: dict[str, dict[str, set[str]]] = {}
        self._relations: dict[tuple[str, ...], dict[str, set[str]]] = {}
        self._repeated_roles: set[tuple[str, str]] = set()
        self._equivalences: dict[str, set[str]] = defaultdict(set)
        self._attributes: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        # The types of the relations and attributes that involve no event.
        self.relation_types: set[str] = set()
        for document in documents:
            self.add(document)

    def add(self, document: Document) -> None:
        types = {annotation.id: annotation.type for annotation in document.annotations}
        self._mention_types.update(mention.type for mention in document.mentions.values())
        for annotation in document.annotations:
            if _on_mentions(annotation):
                self.relation_types.add(annotation.type)
            match annotation:
                case Event():
                    fillers = self._events.setdefault(annotation.type, defaultdict(set))
                    uses = Counter(link.role for link in annotation.links)
                    for link in annotation.links:
                        fillers[link.role].add(types[link.filler_id])
                        if uses[link.role] > 1 or link.number > 1:
                            self._repeated_roles.add((annotation.type, link.role))
                case Relation():
                    labels = sorted(label for label, _ in annotation.links)
                    fillers = self._relations.setdefault((annotation.type, *labels), defaultdict(set))
                    for label, filler in annotation.links:
                        fillers[label].add(types[filler])
                case Equivalence():
                    self._equivalences[annotation.type].update(types[id] for id in annotation.members)
                case Attribute():
                    self._attributes[annotation.type]["Arg"].add(types[annotation.target])
                    if annotation.value:
                        self._attributes[annotation.type]["Value"].add(annotation.value)

    def write(self, folder: Path | str) -> None:
        """Create `folder`/annotation.conf, never over an existing one."""
        create_files({Path(folder, ANNOTATION_CONF): self.text()})

    def files(self, source: Path, copied: Collection[str]) -> dict[str, bytes]:
        """The configuration for predictions on `source`: its project's own, or else one of these types.

        `copied` names the relation and attribute types that came with the input, as no .ann file can.
        """
        paths = conf_files(source)
        files = {name: path.read_bytes() for name, path in paths.items()}
        if ANNOTATION_CONF in paths:
            self._warn_of_missing_types([path for path in paths.values() if path.name == ANNOTATION_CONF])
        conf = files.get(ANNOTATION_CONF, self.text().encode())
        if conf.startswith(_COPIED.encode()):  # The input was itself predicted.
            conf = conf.partition(b"\n")[2]
        if copied:
            conf = f"{_COPIED} {' '.join(sorted(copied))}\n".encode() + conf.removeprefix(BOM_UTF8)
        return files | {ANNOTATION_CONF: conf}

    def _warn_of_missing_types(self, paths: Sequence[Path]) -> None:
        types = {
            *self._mention_types,
            *self._attributes,
            *self._equivalences,
            *(type for type, *_ in self._relations),
        }
        with suppress(InputError):  # A broken file is for `check` to report.
            projects = [Rules(path) for path in paths]
            if missing := sorted(type for type in types if not any(rules.knows(type) for rules in projects)):
                message = "%s lacks %s; add them to its copy in the output, or brat will flag them"
                log.warning(message, paths[0], ", ".join(missing))

    def text(self) -> str:
        lines = ["[entities]", *sorted(self._mention_types - self._events.keys())]
        lines += ["", "[relations]", _ANY_OVERLAP]
        lines += [_line(type, fillers) for (type, *_), fillers in sorted(self._relations.items())]
        for type, ends in sorted(self._equivalences.items()):
            lines.append(_line(type, {"Arg1": ends, "Arg2": ends, "<REL-TYPE>": {"symmetric-transitive"}}))
        lines += ["", "[events]"]
        for type, fillers in sorted(self._events.items()):
            # Every role is optional: `?` allows at most one filler, and `*` any number.
            marks = {role: "*" if (type, role) in self._repeated_roles else "?" for role in sorted(fillers)}
            lines.append(_line(type, {role + mark: fillers[role] for role, mark in marks.items()}))
        lines += ["", "[attributes]", *(_line(*attribute) for attribute in sorted(self._attributes.items()))]
        return "\n".join(lines) + "\n"


def _on_mentions(annotation: Annotation) -> bool:
    """Whether it is a relation between mentions, or an attribute of a mention."""
    mentions = annotation.document.mentions.keys()
    return isinstance(annotation, Relation | Attribute) and mentions >= set(annotation.referenced_ids)


def _line(type: str, choices: dict[str, set[str]]) -> str:
    # The syntax cannot escape its separators, and one of them in a name would spoil the whole file.
    terms = {key: [re.sub(r"[\s,|]", "_", name) for name in sorted(names)] for key, names in choices.items()}
    return f"{type}\t{', '.join(key + ':' + '|'.join(names) for key, names in terms.items())}".rstrip()
