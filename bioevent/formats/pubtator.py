"""PubTator: `ID|t|title`, `ID|a|abstract`, and a line of tab-separated fields for each entity."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby

from bioevent.annotation.document import Document, Link, Mention, Normalization, Relation, Span
from bioevent.errors import InputError, Problem
from bioevent.formats.common.entities import fit_entities
from bioevent.formats.common.files import MAX_RECORD_BYTES, too_large
from bioevent.formats.common.problems import excerpt
from bioevent.formats.common.records import Entity, Outcome, Record
from bioevent.formats.common.sources import Source, iter_lines
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

_PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)")
_ENTITY = re.compile(r"(\S+)\t([0-9]{1,12})\t([0-9]{1,12})\t([^\t]*)\t([^\t]+)(?:\t([^\t]*).*)?")
# Such as `ID<TAB>CID<TAB>D008750<TAB>D007022`: it joins two concepts, and has no place in the text.
_RELATION = re.compile(r"(\S+)\t([^\W\d][^\t]*)\t([^\t]+)\t([^\t]+).*")
_START = re.compile(r"\A[^\s|<{]+\|t\||^(\w+)\|t\|.*\n\1\|a\|", re.MULTILINE)
_UNPLACED = "relation(s) were not read, as no entity has their identifier"
_LAYOUT = "write ID|t|title, ID|a|abstract, then ID, start, end, text, type and identifier between tabs"


def is_pubtator(source: Source) -> bool:
    """By a title on the first line, or by a title and its abstract below a few other lines."""
    lines = "\n".join(source.first_lines[:7])
    return "|t|" in lines and bool(_START.search(lines))


def read_pubtator(source: Source) -> Iterator[Record]:
    for first, lines in groupby(_with_record_starts(source), key=lambda line: line[0]):
        yield first, _document(lines, source, first)


def _with_record_starts(source: Source) -> Iterator[tuple[int, int, str | InputError]]:
    """Each line, after the number of its record's first line and its own number."""
    first, previous, size, id = 0, 0, 0, ""
    for number, line in iter_lines(source, MAX_DOCUMENT_CHARACTERS):
        match = None if isinstance(line, InputError) else _PASSAGE.match(line) or _ENTITY.match(line)
        is_title = match and match[2] == "t"
        # A record that has lost its title starts after a blank line, with another id or an unreadable line.
        is_foreign = match[1] != id if match else isinstance(line, InputError)
        if not first or is_title or (is_foreign and number > previous + 1):
            first, size, id = number, 0, match[1] if match and is_title else ""
        size += len(str(line))
        if size > MAX_RECORD_BYTES or number - first > 2 * MAX_DOCUMENT_ANNOTATIONS:
            raise too_large(source.path, first, ends_file=True)
        previous = number
        yield first, number, line


def _document(lines: Iterable[tuple[int, int, str | InputError]], source: Source, first: int) -> Outcome:
    path, id, passages, entities, relations = source.path, "", list[str](), list[Entity](), []
    for _, number, line in lines:
        if isinstance(line, InputError):
            return line
        passage = _PASSAGE.fullmatch(line)
        if passage and (passage[2] == "t" or (passage[1] == id and len(passages) == 1)):
            id = passage[1]
            passages.append(passage[3])
        elif (entity := _ENTITY.fullmatch(line)) and entity[1] == id:
            _, start, end, quote, type, identifier = entity.groups("")
            entities.append(Entity(type, (Span(int(start), int(end)),), quote, [identifier], number))
        elif (relation := _RELATION.fullmatch(line)) and relation[1] == id:
            relations.append(relation.groups()[1:])
        else:
            return InputError(Problem(path, number, f"malformed or misplaced line {excerpt(line)}", _LAYOUT))
    if len(entities) + len(relations) > MAX_DOCUMENT_ANNOTATIONS:
        return too_large(path, first)

    def build(passages: list[str]) -> Outcome:
        # Offsets count one character between the title and the abstract.
        return fit_entities(id, "\n".join(passages).removesuffix("\n"), entities, path, first)

    if isinstance(outcome := build(passages), InputError):
        # Corpora count the spaces at a title's end, but an editor may have added some: the quotes decide.
        trimmed = build([passage.rstrip(" \t") for passage in passages])
        outcome = outcome if isinstance(trimmed, InputError) else trimmed
    if not relations or isinstance(outcome, InputError):
        return outcome
    placed = tuple(_place_relations(outcome, relations))
    source.warnings[_UNPLACED] += len(relations) - len(placed)
    return replace(outcome, annotations=outcome.annotations + placed)


def _place_relations(document: Document, relations: list[tuple[str, ...]]) -> Iterator[Relation]:
    """A line joins two concepts, but a relation joins two mentions: those that are nearest to each other."""
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for link in sorted(document.select(Normalization), key=lambda link: document.mentions[link.target].start):
        for concept in {link.reference, *re.split("[,;|]", link.reference)}:
            mentions[concept].append(document.mentions[link.target])
    nearest = cache(lambda *concepts: _nearest(*(mentions["".join(name.split())] for name in concepts)))
    for number, (type, *concepts) in enumerate(relations, 1):
        if pair := nearest(*concepts):
            links = (Link("Arg1", pair[0].id), Link("Arg2", pair[1].id))
            yield Relation(f"R{number}", "_".join(type.split()), links)


def _nearest(first: list[Mention], second: list[Mention]) -> tuple[Mention, Mention] | None:
    """One mention from each list. Both are in text order."""
    if len(first) > len(second):
        pair = _nearest(second, first)
        return pair and (pair[1], pair[0])
    pairs = []
    for one in first:
        place = bisect_left(second, one.start, key=lambda mention: mention.start)
        pairs += [(one, other) for other in second[max(place - 1, 0) : place + 2] if other is not one]
    return min(pairs, key=lambda pair: abs(pair[0].start - pair[1].start), default=None)
