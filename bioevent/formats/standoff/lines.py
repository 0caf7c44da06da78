"""The syntax of one annotation line, which BioNLP standoff and brat share."""

import re

from bioevent.annotation.document import (
    Annotation,
    Attribute,
    Equivalence,
    Event,
    Link,
    Mention,
    Normalization,
    Note,
    Relation,
    Span,
)
from bioevent.formats.common.problems import Malformed, excerpt

# The lengths are bounded so that `int` takes any digits that match.
_NAME = r"\S{1,200}"
_ID = r"[^\s:]{1,200}"
_SPAN = r"[0-9]{1,12} +[0-9]{1,12}"
_LINK = rf"{_NAME}:{_ID}"


def _syntax(fields: str, example: str, *, has_text: bool = False) -> tuple[re.Pattern[str], str]:
    ending = r" *(?:\t(.*))?" if has_text else r"[ \t]*"
    return re.compile(rf"({_ID}) *\t *({_NAME}){fields}{ending}"), example


# The BioNLP 2013 and 2016 tasks write "Annotation:T1 Referent:562" for "T1 562".
_REFERENCE = rf" +(?:Annotation:)?({_ID}) +(?:Referent:)?(\S{{1,500}})"
_ATTRIBUTE = rf" +({_ID})(?: +(\S(?:[^\t]*\S)?))?"
# A pattern and an example for each kind of line, by its first character.
_SYNTAX = {
    "T": _syntax(rf" +({_SPAN}(?:; *{_SPAN})*)", "T1<TAB>Protein 0 5<TAB>TRAF2", has_text=True),
    "E": _syntax(rf":({_ID})((?: +{_LINK})*+)", "E1<TAB>Binding:T3 Theme:T1 Theme2:T2"),
    "R": _syntax(rf"((?: +{_LINK}){{2,}}+)", "R1<TAB>Coreference Subject:T2 Object:T1"),
    "M": _syntax(_ATTRIBUTE, "M1<TAB>Negation E1"),
    "A": _syntax(_ATTRIBUTE, "A1<TAB>Certainty E1 High"),
    "*": _syntax(rf"((?: +{_ID}){{2,}}+)", "*<TAB>Equiv T1 T2"),
    "N": _syntax(_REFERENCE, "N1<TAB>Reference T1 UniProt:Q12933<TAB>TRAF2", has_text=True),
    "#": _syntax(rf" +({_ID})", "#1<TAB>AnnotatorNotes T1<TAB>a remark", has_text=True),
}
# Some shared tasks give events no trigger: "E1<TAB>Binds_To Agent:T1 Target:T2". That is a relation.
_WITHOUT_TRIGGER = re.compile(rf"E\S* *\t *{_ID} ")


def parse_line(line: str, *, given: bool = False) -> tuple[Annotation, str | None]:
    """The annotation, and for a mention the text that the line quotes."""
    kind = line[0]
    if "\r" in line:
        raise Malformed("a line ends in a carriage return alone", "save the file with LF or CRLF endings")
    if kind not in _SYNTAX:
        remedy = f"start each line with one of {' '.join(_SYNTAX)}"
        raise Malformed(f"unknown kind of line {excerpt(line)}", remedy)
    pattern, example = _SYNTAX[kind]
    if _WITHOUT_TRIGGER.match(line):
        kind, pattern = "R", _SYNTAX["R"][0]
    if not (match := pattern.fullmatch(line)):
        cause = "malformed line" if "\t" in line else "no tab after the id in"
        raise Malformed(f"{cause} {excerpt(line)}", f"write it like '{example}'")
    id, type, *fields = match.groups("")
    if kind == "T":
        spans = tuple([Span(int(start), int(end)) for start, end in map(str.split, fields[0].split(";"))])
        return Mention(id, type, spans, given=given), fields[1]
    if kind == "E":
        return Event(id, type, fields[0], _parse_links(fields[1]), given=given), None
    if kind == "R":
        return Relation(id, type, _parse_links(fields[0]), given=given), None
    if kind == "*":
        return Equivalence("*", type, tuple(fields[0].split()), given=given), None
    if kind == "N":
        return Normalization(id, type, fields[0], fields[1], fields[2].rstrip(" \t"), given=given), None
    if kind == "#":
        return Note(id, type, fields[0], fields[1].rstrip(" \t"), given=given), None
    return Attribute(id, type, fields[0], fields[1] or None, given=given), None


def format_line(annotation: Annotation) -> str:
    """The line for an annotation of a document, with its newline."""
    match annotation:
        case Mention():
            spans = ";".join(f"{start} {end}" for start, end in annotation.spans)
            rest = f" {spans}\t{annotation.text}"
        case Event() | Relation():
            rest = f":{annotation.trigger_id}" if isinstance(annotation, Event) else ""
            rest += "".join(f" {label}:{filler_id}" for label, filler_id in annotation.links)
        case Attribute():
            rest = f" {annotation.target} {annotation.value or ''}".rstrip()
        case Equivalence():
            rest = f" {' '.join(annotation.members)}"
        case Normalization():
            rest = f" {annotation.target} {_with_database(annotation)}\t{annotation.text}"
        case Note():
            rest = f" {annotation.target}\t{annotation.text}"
        case _:
            raise TypeError(f"standoff has no line for {annotation!r}")
    # A span may cross a line break, but its quote may not.
    return f"{annotation.id}\t{annotation.type}{rest}".replace("\r", " ").replace("\n", " ") + "\n"


def _with_database(normalization: Normalization) -> str:
    """brat refuses a line without `DATABASE:`. Where the input names none, the entity's type stands in."""
    if re.search(r".:.", normalization.reference):
        return normalization.reference
    entity = normalization.document.mentions.get(normalization.target)
    name = entity.type if entity and normalization.type == "Reference" else normalization.type
    return f"{name}:{normalization.reference}"


def _parse_links(arguments: str) -> tuple[Link, ...]:
    return tuple([Link(*argument.rsplit(":", 1)) for argument in arguments.split()])
