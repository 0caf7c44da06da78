"""Annotated sentences, written briefly, for the tests of interactions."""

import re
from dataclasses import replace
from itertools import count

from markup import document

from bioevent.annotation.document import Event, Relation
from bioevent.interactions.statements import Statement

SHORT = {
    "Pos": "Positive_regulation",
    "Neg": "Negative_regulation",
    "Reg": "Regulation",
    "Expr": "Gene_expression",
    "Phos": "Phosphorylation",
}


def sentence(marked, *lines, confidence=None, id="doc"):
    """`[A]` is a protein, and `[Pos:raises]` a trigger or an entity of another type. They are T1, T2 and on.

    An event is written "E1 T2 Cause:T1", with its trigger's type. `confidence` makes predictions of them.
    """
    numbers, types = count(1), {}

    def mention(match):
        id, (type, _, words) = f"T{next(numbers)}", match[1].rpartition(":")
        types[id] = SHORT.get(type, type) or "Protein"
        return f"[{id} {types[id]} {words}]"

    marked = re.sub(r"\[([^]]+)]", mention, marked)
    lines = [re.sub(r"^(E\d+) (T\d+)", lambda m: f"{m[1]} {types[m[2]]}:{m[2]}", line) for line in lines]
    made = document(marked, *lines, id=id)
    found = (
        replace(a, confidence=confidence) if isinstance(a, Event | Relation) else a for a in made.annotations
    )
    return replace(made, annotations=tuple(found))


def statement(paper, fact, confidence=0.5, site="", negated=False, speculated=False, ids=("", "")):
    """`fact` is such as "A increases B", and is its own sentence."""
    source, relation, target = fact.split(" ")
    offsets = 0, len(source), len(fact) - len(target), len(fact), 0, len(fact)
    return Statement(
        paper, source, relation, target, site, negated, speculated, confidence, *ids, fact, *offsets
    )
