import pytest
from scoring.sketch import TEXT, document

from bioevent.analysis.errors import classify_errors, trigger_confusions
from bioevent.scoring.scorer import Scorer

BINDING = "T10 Binding binds; E1 Binding:T10 Theme:T4 Theme2:T5;"
OUTER = "T11 Regulation induced; E2 Regulation:T11 Theme:E1;"


def errors(gold, answer, **options):
    gold, answer = document(gold, **options), document(answer, **options)
    return classify_errors(gold, answer, Scorer("general", 2, "approximate").judge(gold, answer))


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


def test_an_argument_in_another_sentence_comes_first():
    assert errors(BINDING, "", text=TEXT.replace("binds", "binds.")).missed == {"E1": "across sentences"}


def test_triggers_are_counted_once_by_gold_and_predicted_type():
    gold = BINDING + OUTER + "E3 Regulation:T11 Theme:T1; T12 Expression expression; E4 Expression:T12"
    answer = BINDING + OUTER.replace("Regulation", "Growth") + "T12 Growth rapid; E4 Growth:T12"
    assert trigger_confusions(document(gold), document(answer)) == {
        ("Binding", "Binding"): 1,
        ("Regulation", "Growth"): 1,
        ("Expression", None): 1,
        (None, "Growth"): 1,
    }
