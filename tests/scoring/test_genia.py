"""What is particular to the GENIA rules."""

import pytest
from scoring.sketch import PROTEINS, RIGHT, WRONG, count, document


def binding(arguments, site="serine"):
    return f"T10 Binding binds; T11 Entity {site}; E1 Binding:T10 {arguments};"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("Site:T11 Theme:T5 Theme2:T4", RIGHT),
        ("Theme:T4 Theme2:T5 Site2:T11 Cause:T1", RIGHT),
        ("Theme:T4 Theme2:T5 Site:T11", WRONG),
        ("Theme:T4 Theme:T5 Site2:T11", WRONG),
    ],
)
def test_a_binding_is_rebuilt_from_its_numbered_slots(arguments, expected):
    assert count(binding("Theme:T4 Theme2:T5 Site2:T11"), binding(arguments), "genia") == expected


def test_an_answer_loses_a_second_theme_in_one_slot():
    assert count(binding("Theme:T4"), binding("Theme:T4 Theme:T5"), "genia") == RIGHT


def test_a_site_without_its_theme_spoils_a_binding_even_in_task_1():
    assert count(binding("Theme:T4"), binding("Theme:T4 Site2:T11"), "genia", task=1) == WRONG


def test_binding_themes_are_sorted_before_equivalents_are_replaced():
    gold = "* Equiv T1 T5;" + binding("Theme:T1 Theme2:T4")
    assert count(gold, binding("Theme:T5 Theme2:T4"), "genia") == WRONG


def test_binding_themes_are_sorted_by_golds_ids():
    answer = document(binding("Theme:T1 Theme2:T2"), given="T1 Protein EEE; T2 Protein DDD")
    assert count(binding("Theme:T4 Theme2:T5"), answer, "genia") == RIGHT


def test_a_trigger_of_another_type_spoils_its_event():
    assert count(binding("Theme:T4"), "T10 Regulation binds; E1 Binding:T10 Theme:T4", "genia") == WRONG


def test_sites_get_approximate_spans():
    gold, answer = binding("Theme:T5 Site:T11"), binding("Theme:T5 Site:T11", site="serine residue")
    assert count(gold, answer, "genia") == RIGHT
    assert count(gold, answer, "genia", match="strict") == WRONG


def test_a_site_matches_although_brat_marks_it_as_given():
    brat = document("T10 Binding binds; E1 Binding:T10 Theme:T5 Site:T6", f"{PROTEINS}; T6 Entity serine")
    assert count(brat, binding("Theme:T5 Site:T11"), "genia") == RIGHT
    assert count(binding("Theme:T5 Site:T11"), brat, "genia") == RIGHT


def test_wrong_answers_merge_by_trigger_id_not_span():
    answer = binding("Theme:T1") + "E2 Binding:T10 Theme:T1; T12 Binding binds; E3 Binding:T12 Theme:T1"
    assert count(binding("Theme:T4"), answer, "genia") == (1, 0, 2, 0)


def test_one_answer_can_match_two_gold_events():
    gold = binding("Theme:T4") + "T12 Binding binds; E2 Binding:T12 Theme:T4"
    assert count(gold, binding("Theme:T4"), "genia") == (2, 2, 1, 1)


def test_an_event_of_another_type_is_not_counted_but_serves_as_a_filler():
    events = """
        T10 Acetylation binds; E1 Acetylation:T10 Theme:T5;
        T11 Regulation induced; E2 Regulation:T11 Theme:E1
    """
    assert count(events, events, "genia") == RIGHT


def test_a_nested_event_without_a_theme_matches_on_type_and_trigger():
    events = "T10 Regulation binds; T11 Regulation induced; E1 Regulation:T10; E2 Regulation:T11 Theme:E1"
    assert count(events, events, "genia") == (2, 2, 2, 2)


def test_a_document_without_given_entities_adds_nothing():
    answer = document("T4 Protein DDD;" + binding("Theme:T4"), given="")
    assert count(document("", given=""), answer, "genia") == (0, 0, 0, 0)
