"""Small documents, written much as in standoff files but with words in place of offsets."""

from dataclasses import astuple

from bioevent.annotation.document import (
    Attribute,
    Document,
    Equivalence,
    Event,
    Link,
    Mention,
    Relation,
    Span,
)
from bioevent.scoring.counts import Counts
from bioevent.scoring.scorer import Scorer

TEXT = "AAA (BBB) very strongly induced the rapid expression of CCC, and DDD binds EEE at one serine residue."
PROTEINS = "T1 Protein AAA; T2 Protein BBB; T3 Protein CCC; T4 Protein DDD; T5 Protein EEE"

RIGHT = (1, 1, 1, 1)
WRONG = (1, 0, 1, 0)


def document(lines, given=PROTEINS, text=TEXT, id="one"):
    """Lines are separated by ";", and the fragments of a discontinuous mention by "~"."""
    annotations = [
        _annotation(line.strip(), text, is_given)
        for part, is_given in ((given, True), (lines, False))
        for line in part.split(";")
        if line.strip()
    ]
    return Document(id, text, tuple(annotations))


def count(gold, answer, rules, task=2, match="approximate", of="events"):
    """(gold, gold matched, answer, answer matched), for documents or their lines."""
    gold, answer = (document(side) if isinstance(side, str) else side for side in (gold, answer))
    tally = Scorer(rules, task, match).judge(gold, answer).tally()
    return astuple(sum(getattr(tally, of).values(), Counts()))


def _annotation(line, text, given):
    id, head, *rest = line.split()
    if id.startswith("T"):
        fragments = " ".join(rest).split("~")
        spans = tuple(Span(text.index(words), text.index(words) + len(words)) for words in fragments)
        return Mention(id, head, spans, given=given)
    if id.startswith("E"):
        return Event(id, *head.split(":"), tuple(Link(*argument.split(":")) for argument in rest))
    if id.startswith("R"):
        return Relation(id, head, tuple(Link(*argument.split(":")) for argument in rest), given=given)
    if id == "*":
        return Equivalence(id, head, tuple(rest))
    return Attribute(id, head, *rest, given=given)
