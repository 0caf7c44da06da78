"""What is particular to the general rules."""

import pytest
from scoring.sketch import RIGHT, WRONG, count, document

from bioevent.scoring.counts import Counts
from bioevent.scoring.scorer import Scorer


def event(arguments, type="Meeting", site="serine"):
    return f"T10 {type} binds; T11 Region {site}; E1 {type}:T10 {arguments};"


@pytest.mark.parametrize(
    ("gold", "answer", "expected"),
    [
        ("", "", RIGHT),
        ("Guest:T1 Guest2:T2", "Guest:T2 Guest:T1", RIGHT),
        ("Guest:T1 Guest2:T2", "Guest:T1", WRONG),
        ("Guest:T1 Host:T2", "Guest:T2 Host:T1", WRONG),
        ("Guest:T1 Guest2:T1 Guest3:T2", "Guest:T1 Guest2:T2 Guest3:T2", WRONG),
        ("Theme:T4 Theme2:T5 Site2:T11", "Theme1:T5 Site:T11 Theme2:T4", RIGHT),
        ("Theme:T4 Theme2:T5 Site2:T11", "Theme:T4 Theme2:T5 Site:T11", WRONG),
        ("Site:T11", "Site2:T11", RIGHT),
        ("Theme:T4 Site2:T11", "Theme:T4 Site:T11", WRONG),
    ],
)
def test_roles_are_unordered_collections_and_a_site_follows_its_theme(gold, answer, expected):
    assert count(event(gold), event(answer), "general") == expected


def test_the_themes_of_a_pathway_are_participants():
    assert count(event("Participant:T1", "Pathway"), event("Theme:T1", "Pathway"), "general") == RIGHT


@pytest.mark.parametrize(
    ("site", "expected"), [("one~residue", RIGHT), ("one serine residue", WRONG), ("residue", WRONG)]
)
def test_entities_need_their_exact_spans(site, expected):
    assert count(event("Site:T11", site="one~residue"), event("Site:T11", site=site), "general") == expected


def test_overlapping_equivs_are_joined():
    gold = "* Equiv T1 T2; * Equiv T3 T2;" + event("Theme:T1")
    assert count(gold, event("Theme:T3"), "general") == RIGHT


def test_an_answers_equiv_has_no_effect():
    assert count(event("Theme:T1"), "* Equiv T1 T2;" + event("Theme:T2"), "general") == WRONG


def test_answers_merge_by_structure_and_gold_does_not():
    twice = event("Theme:T1") + "T12 Meeting binds; E2 Meeting:T12 Theme:T1"
    assert count(twice, twice, "general") == (2, 2, 1, 1)
    assert count(event("Theme:T2"), twice, "general") == WRONG


def test_attributes_of_events_are_modifications():
    gold = document(event("") + "A1 Negation E1; A2 Certainty E1 Low; A3 Mutant T1")
    answer = document(event("") + "M1 Negation E1; A2 Certainty E1 High")
    assert Scorer("general", 1, "strict").judge(gold, answer).tally().modifications == {
        "Negation": Counts(1, 1, 1, 1),
        "Certainty=Low": Counts(gold=1),
        "Certainty=High": Counts(answer=1),
    }
