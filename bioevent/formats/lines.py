"""The syntax of one annotation line, which BioNLP standoff and brat share."""

import re
from typing import NamedTuple

from bioevent.annotation.document import (
    Annotation,
    Attribute,
    Document,
    Equivalence,
    Event,
    Link,
    Mention,
    Normalization,
    Note,
    Relation,
    Span,
)

# The lengths are bounded so that `int` takes any digits that match.
NAME = r"\S{1,200}"
ID = r"[^\s:]{1,200}"
_SPAN = r"[0-9]{1,12} +[0-9]{1,12}"
_LINK = rf"{NAME}:{ID}"


class Malformed(Exception):
    """Raised with a cause and a remedy, by code that knows neither the file nor the line."""


class _Syntax(NamedTuple):
    pattern: re.Pattern[str]
    example: str


def _syntax(fields: str, example: str, *, has_text: bool = False) -> _Syntax:
    ending = r" *(?:\t(.*))?" if has_text else r"[ \t]*"
    return _Syntax(re.compile(rf"({ID}) *\t *({NAME}){fields}{ending}"), example)


_ATTRIBUTE = rf" +({ID})(?: +(\S(?:[^\t]*\S)?))?"
_SYNTAX = {
    "T": _syntax(rf" +({_SPAN}(?:; *{_SPAN})*)", "T1<TAB>Protein 0 5<TAB>TRAF2", has_text=True),
    "E": _syntax(rf":({ID})((?: +{_LINK})*+)", "E1<TAB>Binding:T3 Theme:T1 Theme2:T2"),
    "R": _syntax(rf"((?: +{_LINK}){{2,}}+)", "R1<TAB>Coreference Subject:T2 Object:T1"),
    "M": _syntax(_ATTRIBUTE, "M1<TAB>Negation E1"),
    "A": _syntax(_ATTRIBUTE, "A1<TAB>Certainty E1 High"),
    "*": _syntax(rf"((?: +{ID}){{2,}}+)", "*<TAB>Equiv T1 T2"),
    "N": _syntax(rf" +({ID}) +({NAME})", "N1<TAB>Reference T1 UniProt:Q12933<TAB>TRAF2", has_text=True),
    "#": _syntax(rf" +({ID})", "#1<TAB>AnnotatorNotes T1<TAB>a remark", has_text=True),
}


def parse_line(line: str, *, given: bool = False) -> tuple[Annotation, str | None]:
    """The annotation, and for a mention the text that the line quotes."""
    kind = line[0]
    match = _SYNTAX[kind].pattern.fullmatch(line) if kind in _SYNTAX and "\r" not in line else None
    if match is None:
        raise _diagnose(line)
    id, type, *fields = match.groups("")
    if kind == "T":
        return Mention(id, type, _spans(fields[0]), given=given), fields[1]
    if kind == "E":
        return Event(id, type, fields[0], _arguments(fields[1]), given=given), None
    if kind == "R":
        return Relation(id, type, _arguments(fields[0]), given=given), None
    if kind == "*":
        return Equivalence("*", type, tuple(fields[0].split()), given=given), None
    if kind == "N":
        return Normalization(id, type, fields[0], fields[1], fields[2].rstrip(" \t"), given=given), None
    if kind == "#":
        return Note(id, type, fields[0], fields[1].rstrip(" \t"), given=given), None
    return Attribute(id, type, fields[0], fields[1] or None, given=given), None


def format_line(annotation: Annotation, document: Document) -> str:
    """The line, without its newline."""
    match annotation:
        case Mention():
            spans = ";".join(f"{start} {end}" for start, end in annotation.spans)
            rest = f" {spans}\t{document.quote(annotation)}"
        case Event():
            rest = f":{annotation.trigger_id}{_links(annotation.links)}"
        case Relation():
            rest = _links(annotation.links)
        case Attribute():
            rest = f" {annotation.target} {annotation.value or ''}".rstrip()
        case Equivalence():
            rest = f" {' '.join(annotation.members)}"
        case Normalization():
            rest = f" {annotation.target} {annotation.reference}\t{annotation.text}"
        case Note():
            rest = f" {annotation.target}\t{annotation.text}"
        case _:
            raise TypeError(f"standoff has no line for {annotation!r}")
    # A span may cross a line break, but its quote may not.
    return f"{annotation.id}\t{annotation.type}{rest}".replace("\r", " ").replace("\n", " ")


def excerpt(text: str) -> str:
    """Quoted, and short enough for a message."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def _spans(offsets: str) -> tuple[Span, ...]:
    spans = []
    for span in offsets.split(";"):
        start, end = span.split()
        spans.append(Span(int(start), int(end)))
    return tuple(spans)


def _arguments(links: str) -> tuple[Link, ...]:
    return tuple([Link(*link.rsplit(":", 1)) for link in links.split()])


def _links(arguments: tuple[Link, ...]) -> str:
    return "".join(f" {label}:{filler}" for label, filler in arguments)


def _diagnose(line: str) -> Malformed:
    if "\r" in line:
        return Malformed("a line ends in a carriage return alone", "save the file with LF or CRLF endings")
    if line[0] not in _SYNTAX:
        return Malformed(
            f"unknown kind of line {excerpt(line)}", f"start each line with one of {' '.join(_SYNTAX)}"
        )
    cause = "malformed line" if "\t" in line else "no tab after the id in"
    return Malformed(f"{cause} {excerpt(line)}", f"write it like '{_SYNTAX[line[0]].example}'")
