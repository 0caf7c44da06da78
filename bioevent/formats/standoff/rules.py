"""Reads a brat project's annotation.conf, and finds the annotations that it does not allow."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from math import inf
from pathlib import Path
from typing import NamedTuple

from bioevent.annotation.document import (
    Annotation,
    Attribute,
    Document,
    Equivalence,
    Event,
    Link,
    Mention,
    Relation,
)
from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import read_text
from bioevent.formats.common.problems import excerpt
from bioevent.formats.standoff.listing import list_folder
from bioevent.formats.standoff.project import ANNOTATION_CONF, nearest
from bioevent.formats.standoff.reader import read_entries

# As in "Theme:Protein|<EVENT>", "Site?:Entity" and "Part{2-4}:Cell".
_ARGUMENT = re.compile(r"([^\s:]+?)(?:([?*+])|\{(\d{1,6})(?:-(\d{1,6}))?\})?:(\S+)")
_COUNTS = {None: (1, 1), "?": (0, 1), "*": (0, inf), "+": (1, inf)}
_OVERLAP, _NESTING = "<OVERLAP>", "ENTITY-NESTING"


class Role(NamedTuple):
    """The types that may fill a role, and how many fillers it takes."""

    types: set[str]
    least: float
    most: float


# One line of the file: its roles by name. A type may have several lines, of which one must fit.
Rule = dict[str, Role]


def conf_problems(folder: Path, documents: Iterable[Document]) -> list[Problem]:
    """What the annotation.conf of each of these valid documents, if it has one, does not allow."""
    problems: list[Problem] = []

    @cache
    def read_rules(path: Path) -> Rules | None:
        try:
            return Rules(path)
        except InputError as error:
            problems.extend(error.problems)
            return None

    listing = list_folder(folder) if folder.is_dir() else {}
    for files in filter(None, (listing.get(document.id) for document in documents)):
        if (path := nearest(files[".txt"].parent, ANNOTATION_CONF)) and (rules := read_rules(path)):
            entries, _ = read_entries(files)
            faults = rules.faults([entry.annotation for entry in entries])
            problems += (entries[index].problem(cause, f"correct it, or {path}") for index, cause in faults)
    return problems


class Rules:
    def __init__(self, path: Path) -> None:
        # By section and type.
        self._rules: dict[str, dict[str, list[Rule]]] = defaultdict(dict)
        section, macros = "", dict[str, str]()
        for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
            if heading := re.fullmatch(r"\[(.*)\]", line):
                section = heading[1]
            elif macro := re.fullmatch(r"(<[\w-]+>)=\s*(.*)", line):
                macros[macro[1]] = _expanded(macro[2], macros)
            elif line.strip("-") and line[0] not in "#!":  # "!" marks a heading in a hierarchy of types.
                names, arguments = re.split(r"\s+", _expanded(line, macros) + " ", maxsplit=1)
                rule = _parse_rule(arguments, path, number)
                self._rules[section].setdefault(names.split("|")[0], []).append(rule)

    def knows(self, type: str) -> bool:
        return any(type in section for section in self._rules.values())

    def faults(self, annotations: Sequence[Annotation]) -> Iterator[tuple[int, str]]:
        """The index of each annotation that is not allowed, with the cause."""
        types = {annotation.id: annotation.type for annotation in annotations}
        overlaps = self._overlaps(annotations)
        for index, annotation in enumerate(annotations):
            if cause := self._fault(annotation, types) or overlaps.get(annotation.id):
                yield index, f"{annotation.id} ({annotation.type}) {cause}"

    def _fault(self, annotation: Annotation, types: Mapping[str, str]) -> str | None:
        match annotation:
            case Mention():
                known = self._is(annotation.type, {"<ENTITY>", "<EVENT>"})
                return None if known else f"is not among the entities or events of {ANNOTATION_CONF}"
            case Event() | Relation():  # An event without a trigger is a relation with an E id.
                section = "events" if annotation.id[0] == "E" else "relations"
                uses = [[(link, types[link.filler_id]) for link in annotation.links]]
            case Equivalence():
                section, members = "relations", sorted({types[id] for id in annotation.members})
                ends = product(members, repeat=2)
                uses = [[(Link("Arg1", ""), first), (Link("Arg2", ""), second)] for first, second in ends]
            case Attribute():
                section, uses = "attributes", [[(Link("Arg", ""), types[annotation.target])]]
                uses[0] += [(Link("Value", ""), annotation.value)] if annotation.value else []
            case _:
                return None
        if not (rules := self._rules[section].get(annotation.type)):
            return f"is not among the {section} of {ANNOTATION_CONF}"
        misfits = ([self._misfit(rule, fillers) for rule in rules] for fillers in uses)
        return next((causes[0] for causes in misfits if all(causes)), None)

    def _misfit(self, rule: Rule, fillers: Sequence[tuple[Link, str]]) -> str | None:
        """Why these arguments, each with its filler's type, do not fit the rule."""
        counts: Counter[str] = Counter()
        for link, type in fillers:
            name = link.label if link.label in rule else link.role
            if name not in rule:
                return f"takes no {link.label}"
            if not self._is(type, rule[name].types):
                return f"takes {' or '.join(sorted(rule[name].types))} as its {name}, and not {type}"
            counts[name] += 1
        for name, role in rule.items():
            if not name.startswith("<") and not role.least <= counts[name] <= role.most:
                bound = f"at least {role.least}" if counts[name] < role.least else f"at most {role.most}"
                return f"takes {bound} {name}, and has {counts[name]}"
        return None

    def _is(self, type: str, allowed: set[str]) -> bool:
        groups = {"<ENTITY>": "entities", "<EVENT>": "events", "<RELATION>": "relations"}
        names = {type, "<ANY>", *(group for group, section in groups.items() if type in self._rules[section])}
        return not names.isdisjoint(allowed)

    def _overlaps(self, annotations: Sequence[Annotation]) -> dict[str, str]:
        """Entities that overlap as no rule allows. Projects with no such rule seldom mean to forbid it."""
        relations = self._rules["relations"]
        if not (rules := [*relations.get(_OVERLAP, ()), *relations.get(_NESTING, ())]):
            return {}
        mentions = (a for a in annotations if isinstance(a, Mention) and a.type in self._rules["entities"])
        causes, open_mentions = {}, list[Mention]()
        for inner in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
            open_mentions = [outer for outer in open_mentions if outer.end > inner.start]
            for outer in open_mentions:
                meets = any(a.start < b.end and b.start < a.end for a, b in product(inner.spans, outer.spans))
                if meets and not any(self._may_overlap(rule, inner, outer) for rule in rules):
                    causes[inner.id] = f"may not overlap {outer.id} ({outer.type}) in this way"
            open_mentions.append(inner)
        return causes

    def _may_overlap(self, rule: Rule, inner: Mention, outer: Mention) -> bool:
        is_equal = (inner.start, inner.end) == (outer.start, outer.end)
        kind = "equal" if is_equal else "contain" if inner.end <= outer.end else "cross"
        # Which of the two is Arg1 differs between the two kinds of rule, so either order will do.
        return self._is(kind, rule["<OVL-TYPE>"].types if "<OVL-TYPE>" in rule else {"contain"}) and any(
            not self._misfit(rule, [(Link("Arg1", ""), first.type), (Link("Arg2", ""), second.type)])
            for first, second in ((inner, outer), (outer, inner))
        )


def _expanded(text: str, macros: Mapping[str, str]) -> str:
    return re.sub(r"<[\w-]+>", lambda name: macros.get(name[0], name[0]), text)


def _parse_rule(arguments: str, path: Path, line: int) -> Rule:
    rule = {}
    for argument in filter(None, map(str.strip, arguments.split(","))):
        if not (match := _ARGUMENT.fullmatch(argument)):
            remedy = "write arguments like 'Theme:Protein|<EVENT>, Site?:Entity'"
            raise InputError(Problem(path, line, f"malformed argument {excerpt(argument)}", remedy))
        name, mark, least, most, types = match.groups()
        counts = (int(least), int(most or least)) if least else _COUNTS[mark]
        rule[name] = Role(set(types.split("|")), *counts)
    return rule
