"""Documents from inline markup: `[T1 Protein TRAF2]` is a mention, given if its type is in `given`."""

import re

from bioevent.annotation.document import Attribute, Document, Event, Link, Mention, Relation, Span

MARK = re.compile(r"\[(T\d+) (\S+) ([^]]+)]")


def document(marked, *lines, given=("Protein",), id="doc"):
    """`lines` are as in standoff: "E1 Binding:T2 Theme:T1", "M1 Negation E1", "R1 Has Arg1:T1 Arg2:T2"."""
    text, position, annotations = "", 0, []
    for match in MARK.finditer(marked):
        text += marked[position : match.start()]
        span = Span(len(text), len(text) + len(match[3]))
        annotations.append(Mention(match[1], match[2], (span,), given=match[2] in given))
        text, position = text + match[3], match.end()
    for line in lines:
        name, head, *rest = line.split()
        if name.startswith("E"):
            annotations.append(Event(name, *head.split(":"), tuple(Link(*item.split(":")) for item in rest)))
        elif name.startswith("R"):
            annotations.append(Relation(name, head, tuple(Link(*item.split(":")) for item in rest)))
        else:
            annotations.append(Attribute(name, head, *rest))
    return Document(id, text + marked[position:], tuple(annotations))


def readable(doc):
    """Each event as nested text, such as "Binding(binds, Theme=A, Theme2=B)", whatever the ids."""

    def show(name):
        if name in doc.mentions:
            return doc.quote(doc.mentions[name])
        event = doc.events[name]
        flags = "".join(
            sorted(f"+{a.type}{a.value or ''}" for a in doc.select(Attribute) if a.target == name)
        )
        parts = [show(event.trigger_id), *sorted(f"{a.label}={show(a.filler_id)}" for a in event.links)]
        return f"{event.type}{flags}({', '.join(parts)})"

    return sorted(map(show, doc.events))


def links(doc):
    """Each relation, and each attribute of a mention, by its mentions' offsets and whatever the ids."""
    at = {name: mention.start for name, mention in doc.mentions.items()}
    relations = {(r.type, *((label, at[name]) for label, name in r.links)) for r in doc.select(Relation)}
    return relations | {(a.type, a.value, at[a.target]) for a in doc.select(Attribute) if a.target in at}
