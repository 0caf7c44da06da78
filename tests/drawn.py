"""Gold and a damaged answer with one of everything that the pages draw."""

from dataclasses import replace

from markup import document

from bioevent.annotation.document import Link, Relation
from bioevent.scoring.scorer import Scorer

SCORER = Scorer("general", 2, "approximate")
TEXT = (
    "𝛼𝛽 😀 The [T4 Phosphorylation phosphorylation] of [T1 Protein TRAF2] [T5 Regulation inhibits] "
    "[T2 Protein CD40]. Nothing is marked here. [T3 Protein STAT6] {} DNA."
)


def _related(doc, *pairs):
    relations = (
        Relation(f"R{number}", "Partner", (Link("Arg1", first), Link("Arg2", second)))
        for number, (first, second) in enumerate(pairs, 1)
    )
    annotations = (replace(a, confidence=0.873) if a.id == "E1" else a for a in doc.annotations)
    return replace(doc, annotations=(*annotations, *relations))


GOLD = _related(
    document(
        TEXT.format("[T6 Binding binds]"),
        *("E1 Phosphorylation:T4 Theme:T1", "E2 Regulation:T5 Theme:T2 Cause:E1", "E3 Binding:T6 Theme:T3"),
        *("M1 Negation E2", "A1 Species T1 human"),
    ),
    ("T1", "T3"),
)
ANSWER = _related(
    document(
        TEXT.format("[T6 Localization binds]"),
        *("E1 Phosphorylation:T4 Theme:T1", "E2 Regulation:T5 Theme:T2", "E3 Localization:T6 Theme:T3"),
        "A1 Species T1 mouse",
    ),
    ("T1", "T3"),
    ("T1", "T2"),
)
