import json
import subprocess
import sys

import pytest
from scoring.sketch import document

from bioevent.errors import BioeventError, InputError
from bioevent.scoring.counts import Counts
from bioevent.scoring.scorer import Scorer

BINDING = "T10 Binding binds; E1 Binding:T10 Theme:T4;"
EVENTS = BINDING + "T11 Regulation induced; E2 Regulation:T11 Theme:E1; M1 Negation E2;"


def score(gold=EVENTS, answer=EVENTS, rules="general", task=2, event_types=None):
    return Scorer(rules, task, "approximate").score([document(gold)], {"one": document(answer)}, event_types)


def test_ratios_are_percentages():
    counts = Counts(gold=4, gold_matched=1, answer=2, answer_matched=2)
    assert (counts.precision, counts.recall, counts.f1) == (100, 25, 40)
    assert (Counts().precision, Counts().recall, Counts().f1) == (0, 0, 0)


@pytest.mark.parametrize(
    ("setting", "valid"),
    [
        (("ge", 1, "strict"), "genia, general"),
        (("genia", 4, "strict"), "1, 2, 3"),
        (("genia", 1, "soft"), "approximate, strict"),
    ],
)
def test_a_bad_setting_lists_the_valid_ones(setting, valid):
    with pytest.raises(BioeventError, match=valid):
        Scorer(*setting)


@pytest.mark.parametrize(
    ("rules", "task", "rows"),
    [
        ("genia", 1, {"events"}),
        ("genia", 2, {"events"}),
        ("genia", 3, {"events", "modifications"}),
        ("general", 1, {"events", "modifications", "total"}),
    ],
)
def test_the_rules_decide_the_rows(rules, task, rows):
    report = json.loads(json.dumps(score(rules=rules, task=task).to_dict()))
    assert report.keys() & {"events", "modifications", "total"} == rows
    assert ("Negation" in report["types"]) == ("modifications" in rows)
    assert (report["rules"], report["task"], report["match"]) == (rules, task, "approximate")
    assert report["events"] == Counts(2, 2, 2, 2).to_dict()


def test_the_total_includes_modifications_only_if_gold_has_some():
    assert score(answer=BINDING).total == Counts(3, 1, 1, 1)
    assert score(gold=BINDING, answer=BINDING + "M1 Negation E1").total == Counts(1, 1, 1, 1)


def test_a_missing_answer_counts_as_misses_and_is_reported():
    gold = [document(EVENTS), document(EVENTS, id="two")]
    report = Scorer("genia", 1, "strict").score(gold, {"one": gold[0]})
    assert (report.events, report.documents, report.missing_answers) == (Counts(4, 2, 2, 2), 2, 1)
    assert "1 answer file missing" in report.table()


def test_the_defaults_are_those_of_evaluate_and_printing_gives_the_table():
    report = Scorer().score([document(EVENTS)], [])
    assert report.setting == "general rules, task 2, approximate matching"
    assert str(report) == report.table()


def test_answers_may_be_any_iterable_in_any_order():
    gold = [document(EVENTS), document(BINDING, id="two")]
    assert Scorer().score(iter(gold), reversed(gold)) == Scorer().score(gold, {d.id: d for d in gold})
    with pytest.raises(BioeventError, match="answers has the id 'one' twice"):
        Scorer().score(gold, gold * 2)
    with pytest.raises(BioeventError, match=r"answers must be Documents.*'predictions'"):
        Scorer().score(gold, "predictions")


def test_an_answer_without_gold_is_an_error():
    with pytest.raises(InputError, match="no gold document two"):
        Scorer("genia", 1, "strict").score([document(EVENTS)], {"two": document(EVENTS, id="two")})


def test_event_types_narrow_the_report():
    report = score(event_types=["Regulation", "Transcription"])
    assert report.types == {"Regulation": Counts(1, 1, 1, 1), "Transcription": Counts()}
    assert (report.events, report.modifications) == (Counts(1, 1, 1, 1), None)


def test_genia_refuses_to_narrow_to_a_type_that_it_cannot_score():
    with pytest.raises(BioeventError, match="cannot score Acetylation; use rules=general"):
        score(rules="genia", event_types=["Acetylation"])


def test_what_genia_leaves_out_is_reported():
    other = document(EVENTS + "T12 Acetylation rapid; E3 Acetylation:T12 Theme:T3")
    table = Scorer("genia", 1, "strict").score([other, document("", given="", id="two")], {}).table()
    assert "left out: Acetylation" in table
    assert "1 document without given entities" in table


def test_an_event_and_a_modification_can_share_a_name():
    events = "T10 Negation binds; E1 Negation:T10; M1 Negation E1"
    assert list(score(events, events).types) == ["Negation", "Negation (modification)"]


def test_reports_under_the_same_rules_add_up():
    pooled = score() + score(answer=BINDING)
    assert (pooled.events, pooled.modifications) == (Counts(4, 3, 3, 3), Counts(2, 1, 1, 1))
    assert pooled.documents == 2
    with pytest.raises(BioeventError, match="cannot pool"):
        score() + score(rules="genia")


def test_the_table():
    assert score(answer=BINDING).table().splitlines() == [
        "general rules, task 2, approximate matching: 1 document",
        "",
        "type               gold  matched  answer  matched  precision  recall      F1",
        "-" * 76,
        "Binding               1        1       1        1     100.00  100.00  100.00",
        "Regulation            1        0       0        0       0.00    0.00    0.00",
        "-" * 76,
        "all events            2        1       1        1     100.00   50.00   66.67",
        "-" * 76,
        "Negation              1        0       0        0       0.00    0.00    0.00",
        "-" * 76,
        "all modifications     1        0       0        0       0.00    0.00    0.00",
        "-" * 76,
        "total                 3        1       1        1     100.00   33.33   50.00",
    ]


def test_scoring_imports_no_heavy_library():
    code = "import sys, bioevent.scoring.scorer; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "numpy", "hydra"} & set(modules.split())
