from dataclasses import replace

import pytest
from scoring.sketch import PROTEINS, document

from bioevent.analysis.slip_list import describe_slips
from bioevent.analysis.slips import find_slips
from bioevent.scoring.scorer import Scorer

EXPRESSION = "T6 Gene_expression expression; E1 Gene_expression:T6 Theme:T3"
INDUCTION = "T7 Positive_regulation induced; E2 Positive_regulation:T7"


def slips(gold, answer, given=PROTEINS, **confidences):
    found = document(answer)
    rated = (
        replace(a, confidence=confidences[a.id]) if a.id in confidences else a for a in found.annotations
    )
    return find_slips([(document(gold, given), replace(found, annotations=tuple(rated)))], Scorer())


def ids(found):
    return [(slip.gold and slip.gold.id, slip.answer.id) for slip in found]


@pytest.mark.parametrize(
    ("gold", "answer", "expected"),
    [
        (EXPRESSION, EXPRESSION, []),
        (EXPRESSION, "", []),
        ("", EXPRESSION, [(None, "E1")]),
        ("T6 Transcription expression; E9 Transcription:T6 Theme:T3", EXPRESSION, [("E9", "E1")]),
        ("T6 Gene_expression expression; E9 Gene_expression:T6 Theme:T4", EXPRESSION, [("E9", "E1")]),
        (f"{INDUCTION} Theme:T1 Cause:T3", f"{INDUCTION} Theme:T3 Cause:T1", [("E2", "E2")]),
        (EXPRESSION, f"{EXPRESSION}; E3 Gene_expression:T6 Theme:T4", [(None, "E3")]),
        (EXPRESSION, "T6 Gene_expression induced the rapid expression; E1 Gene_expression:T6 Theme:T3", []),
        (f"{INDUCTION} Theme:T3 Cause:T1", f"{INDUCTION} Theme:T3", []),
        ("", "R1 Part Arg1:T1 Arg2:T2", [(None, "R1")]),
        ("R9 Part Arg1:T2 Arg2:T1", "R1 Part Arg1:T1 Arg2:T2", [("R9", "R1")]),
        ("R9 Alias Arg1:T1 Arg2:T2", "R1 Part Arg1:T1 Arg2:T2", [("R9", "R1")]),
        ("R9 Part Arg1:T1 Arg2:T3", "R1 Part Arg1:T1 Arg2:T2", [("R9", "R1")]),
        ("R9 Alias Arg1:T1 Arg2:T3", "R1 Part Arg1:T1 Arg2:T2", [(None, "R1")]),
    ],
)
def test_an_answer_is_paired_with_the_gold_that_it_contradicts(gold, answer, expected):
    assert ids(slips(gold, answer)) == expected


def test_a_slip_in_an_inner_event_is_listed_once():
    outer = f"; {INDUCTION} Theme:E1"
    assert ids(slips(EXPRESSION.replace("T3", "T4") + outer, EXPRESSION + outer)) == [("E1", "E1")]


def test_confident_and_close_answers_come_first_and_no_gold_comes_twice():
    answer = f"{EXPRESSION}; E3 Gene_expression:T6 Theme:T5; R1 Part Arg1:T1 Arg2:T2; R2 Part Arg1:T4 Arg2:T5"
    found = slips(EXPRESSION.replace("T3", "T4"), answer, E1=0.3, E3=0.4, R1=0.6, R2=0.9)
    assert ids(found) == [(None, "R2"), ("E1", "E3"), (None, "R1")]


def test_an_answer_about_an_entity_that_has_been_corrected_is_left_out():
    assert slips(EXPRESSION, EXPRESSION, given="T3 Protein CCC,") == []


def test_the_list_shows_both_sides_and_the_sentence():
    found = slips(EXPRESSION.replace("T3", "T4"), f"{EXPRESSION}; R1 Part Arg1:T1 Arg2:T2", E1=0.9, R1=0.5)
    assert "\n".join(describe_slips(found, top=1)).splitlines() == [
        "Possible slips, the likeliest first (1 of 2; top=N lists more):",
        "",
        "1. document one, confidence 0.90",
        "   gold:  E1 Gene_expression(Theme=DDD)",
        "   model: Gene_expression(Theme=CCC)",
        "   AAA (BBB) very strongly induced the rapid [expression] of [CCC], and DDD binds EEE at one serine "
        "residue.",
    ]
