import pytest
from scoring.sketch import TEXT, document

from bioevent.analysis.errors import classify_errors, trigger_confusions
from bioevent.scoring.scorer import Scorer

BINDING = "T10 Binding binds; E1 Binding:T10 Theme:T4 Theme2:T5;"
OUTER = "T11 Regulation induced; E2 Regulation:T11 Theme:E1;"


def errors(gold, answer, rules="general", task=2, match="approximate", **options):
    gold, answer = document(gold, **options), document(answer, **options)
    return classify_errors(gold, answer, Scorer(rules, task, match).judge(gold, answer))


@pytest.mark.parametrize(
    ("answer", "missed", "spurious"),
    [
        (BINDING + "M1 Negation E1; R1 Link Arg1:T1 Arg2:T2", set(), set()),
        ("T10 Binding rapid; E1 Binding:T10 Theme:T4", {"missed trigger"}, {"spurious trigger"}),
        (BINDING.replace("Binding", "Regulation"), {"wrong type"}, {"wrong type"}),
        (BINDING.replace("T5", "T3"), {"wrong argument"}, {"wrong argument"}),
        ("T12 Entity serine;" + BINDING.replace("T5", "T5 Site:T12"), {"wrong argument"}, {"wrong argument"}),
        (BINDING.replace(" Theme2", "; E2 Binding:T10 Theme"), {"wrong grouping"}, {"wrong grouping"}),
    ],
)
def test_each_wrong_event_gets_its_first_cause(answer, missed, spurious):
    assert [set(side.values()) for side in errors(BINDING, answer)] == [missed, spurious]


def test_an_outer_event_is_blamed_on_its_inner_one():
    found = errors(BINDING + OUTER, BINDING.replace("T5", "T3") + OUTER)
    assert found.missed == found.spurious == {"E1": "wrong argument", "E2": "inner event"}


def test_an_argument_in_another_sentence_comes_first_unless_it_was_found():
    text = TEXT.replace("binds", "binds.")
    assert errors(BINDING, "", text=text).missed == {"E1": "across sentences"}
    assert errors(BINDING, BINDING.replace("T4", "T3"), text=text).missed == {"E1": "wrong argument"}


@pytest.mark.parametrize("rules", ["genia", "general"])
@pytest.mark.parametrize(
    ("words", "theme", "match", "cause"),
    [
        ("very strongly induced", "T3", "approximate", "trigger span"),
        ("very strongly induced", "T4", "approximate", "trigger span"),
        ("strongly induced", "T3", "strict", "trigger span"),
        ("strongly induced", "T3", "approximate", None),
        ("strongly induced", "T4", "approximate", "wrong argument"),
        ("strongly", "T4", "approximate", "wrong argument"),
    ],
)
def test_a_trigger_s_span_is_wrong_when_the_scorer_says_so(rules, words, theme, match, cause):
    event = "T10 Regulation {}; E1 Regulation:T10 Theme:{}".format
    found = errors(event("induced", "T3"), event(words, theme), rules, match=match)
    assert found.missed == found.spurious == ({"E1": cause} if cause else {})


@pytest.mark.parametrize(
    ("type", "words", "cause"),
    [("Regulation", "very strongly induced", "trigger span"), ("Growth", "induced", "wrong type")],
)
def test_the_trigger_is_blamed_though_another_event_on_it_is_right(type, words, cause):
    right = "T10 Regulation induced; E1 Regulation:T10 Theme:T3;"
    found = errors(
        right + "E2 Regulation:T10 Theme:T4", right + f"T11 {type} {words}; E2 {type}:T11 Theme:T4"
    )
    assert found.missed == found.spurious == {"E2": cause}


@pytest.mark.parametrize("rules", ["genia", "general"])
def test_an_equivalent_entity_is_not_a_wrong_argument(rules):
    gold = BINDING.replace("T4", "T1") + "* Equiv T1 T2"
    found = errors(gold, BINDING.replace("T4 Theme2", "T2; E2 Binding:T10 Theme"), rules)
    assert {*found.missed.values(), *found.spurious.values()} == {"wrong grouping"}


@pytest.mark.parametrize(("task", "cause"), [(1, "wrong grouping"), (2, "wrong argument")])
def test_a_site_is_blamed_only_where_it_is_scored(task, cause):
    gold = "T12 Entity serine;" + BINDING.replace("T5", "T5 Site:T12")
    answer = BINDING.replace(" Theme2", "; E2 Binding:T10 Theme")
    assert errors(gold, answer, "genia", task).missed == {"E1": cause}


def test_an_inner_event_s_cause_does_not_count_against_the_outer_one():
    inner = "T10 Regulation expression; E1 Regulation:T10 Theme:T3"
    found = errors(f"{inner} Cause:T4; {OUTER}".replace("E1;", "E1 Cause:T1"), f"{inner}; {OUTER}")
    assert found.missed == found.spurious == {"E1": "wrong argument", "E2": "wrong argument"}


def test_a_second_type_on_a_word_that_both_sides_have_is_a_missed_or_spurious_trigger():
    both = BINDING + "T11 Regulation binds; E2 Regulation:T11 Theme:E1"
    assert errors(both, BINDING) == ({"E2": "missed trigger"}, {})
    assert errors(BINDING, both) == ({}, {"E2": "spurious trigger"})


def test_a_trigger_beside_one_that_was_found_is_spurious():
    gold = "T10 Regulation induced; E1 Regulation:T10 Theme:T3;"
    answer = gold + "T11 Regulation strongly; E2 Regulation:T11 Theme:E1"
    assert errors(gold, answer) == ({}, {"E2": "spurious trigger"})


def test_an_argument_that_the_normaliser_spoils_is_wrong():
    nested = "T11 Regulation induced; E2 Regulation:T11 Theme:T1; T10 Binding binds; E1 Binding:T10 Theme:E2"
    assert errors(BINDING, nested, "genia").spurious["E1"] == "wrong argument"


def test_triggers_are_counted_once_by_gold_and_predicted_type():
    gold = BINDING + OUTER + "E3 Regulation:T11 Theme:T1; T12 Expression expression; E4 Expression:T12"
    answer = BINDING + OUTER.replace("Regulation", "Growth") + "T12 Growth rapid; E4 Growth:T12"
    assert trigger_confusions(document(gold), document(answer)) == {
        ("Binding", "Binding"): 1,
        ("Regulation", "Growth"): 1,
        ("Expression", None): 1,
        (None, "Growth"): 1,
    }
