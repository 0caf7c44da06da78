from dataclasses import replace

import pytest
from scoring.sketch import PROTEINS, RIGHT, WRONG, count, document

from bioevent.annotation.document import Mention
from bioevent.errors import InputError
from bioevent.scoring.counts import Counts
from bioevent.scoring.scorer import Scorer

SCORER = Scorer("general", 2, "approximate")
RENAMED = "T5 Protein AAA; T4 Protein BBB; T3 Protein CCC; T2 Protein DDD; T1 Protein EEE"
LINK = "R1 Link Arg1:T1 Arg2:T3;"
BINDING = "T10 Binding binds; E1 Binding:T10 Theme:T4 Theme2:T5;"
BOTH_RULES = pytest.mark.parametrize("rules", ["genia", "general"])


def score(gold, answer, scorer=SCORER, **options):
    return scorer.score([gold], {gold.id: answer}, **options)


def found(answer):
    """As a tagger returns it."""
    marked = (
        replace(one, confidence=0.9) if isinstance(one, Mention) and one.given else one
        for one in answer.annotations
    )
    return replace(answer, annotations=tuple(marked))


@BOTH_RULES
@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("R7 Link Arg2:T3 Arg1:T1", RIGHT),
        ("R1 Link Arg1:T2 Arg2:T3", RIGHT),
        (LINK + "R2 Link Arg1:T2 Arg2:T3", RIGHT),
        (document("R1 Link Arg1:T5 Arg2:T3", given=RENAMED), RIGHT),
        (document(LINK, given=RENAMED), WRONG),
        ("R1 Link Arg1:T3 Arg2:T1", WRONG),
        ("R1 Other Arg1:T1 Arg2:T3", WRONG),
        ("* Equiv T1 T4; R1 Link Arg1:T4 Arg2:T3", WRONG),
    ],
)
def test_a_relation_needs_its_type_and_each_argument_in_its_role(rules, answer, expected):
    assert count(LINK + "* Equiv T1 T2", answer, rules, of="relations") == expected


def test_an_event_in_a_relation_is_known_by_its_trigger():
    gold = BINDING + "R1 Link Arg1:E1 Arg2:T1"
    answer = "T20 Binding binds; E9 Binding:T20; R1 Link Arg1:E9 Arg2:T1"
    assert count(gold, answer, "general", of="relations") == RIGHT
    assert count(gold, answer.replace("Arg1:E9", "Arg1:T20"), "general", of="relations") == WRONG


def test_a_relation_to_nothing_is_an_error():
    with pytest.raises(InputError, match="R1 refers to T9"):
        count(LINK, "R1 Link Arg1:T1 Arg2:T9", "general")


def test_what_gold_gives_is_not_scored_even_if_the_answer_repeats_it():
    lines = LINK + "A1 Human T1"
    report = score(document(BINDING, given=f"{PROTEINS}; {lines}"), document(BINDING + lines))
    assert list(report.headlines) == ["events"]


def test_a_corpus_without_events_reports_relations_by_reach_and_attributes_by_value():
    options = {"given": "T1 X AAA; T2 X BBB; T3 X CCC", "text": "AAA met BBB. CCC left."}
    within = "R1 Link Arg1:T1 Arg2:T2; A1 Time T1 PAST; A2 Time T2 PAST;"
    gold = document(within + "R2 Link Arg1:T1 Arg2:T3; A3 Time T3 NOW", **options)
    report = score(gold, document(within + "A3 Time T3 PAST", **options))
    assert report.headlines == {"relations": Counts(2, 1, 1, 1), "attributes": Counts(3, 2, 3, 2)}
    contents = (report + report).to_dict()
    assert contents["relations_within_sentence"] == Counts(2, 2, 2, 2).to_dict()
    assert contents["relations_across_sentences"] == Counts(2, 0, 0, 0).to_dict()
    assert contents["attribute_types"]["Time=PAST"] == Counts(4, 4, 6, 4).to_dict()
    assert contents["attributes_macro_f1"] == pytest.approx(40)
    assert (contents["types"], "entities" in contents) == ({}, False)
    assert [line[:18].strip() for line in report.table().splitlines()[3:] if line[0] != "-"] == [
        *("Link", "all relations", "within sentence", "across sentences"),
        *("Time=NOW", "Time=PAST", "all attributes", "macro average"),
    ]


def test_narrowing_to_event_types_drops_relations_and_attributes():
    gold = document(BINDING + LINK + "A1 Human T1")
    assert list(score(gold, found(gold)).headlines) == ["events", "relations", "attributes", "entities"]
    assert list(score(gold, found(gold), event_types=["Binding"]).headlines) == ["events", "entities"]


def test_entities_are_scored_only_if_the_system_found_them():
    gold = document(BINDING)
    assert "entities" not in score(gold, gold).headlines
    assert "entities" not in SCORER.score([gold], {}).headlines
    assert score(gold, found(gold)).headlines["entities"] == Counts(5, 5, 5, 5)
    own = document("", given="T9 Protein AAA; T8 Protein BB; T7 Drug CCC")
    assert score(gold, own).headlines["entities"] == Counts(5, 1, 3, 1)
    assert [id for id, one in SCORER.judge(gold, own, entities=True).answer.items() if one.matched] == ["T9"]


def test_a_perfectly_tagged_document_counts_with_the_others():
    gold = [document(BINDING), document(BINDING, id="two")]
    answers = {"one": gold[0], "two": document("", given="T1 Protein AAA", id="two")}
    assert SCORER.score(gold, answers).headlines["entities"] == Counts(10, 6, 6, 6)


def test_a_corpus_of_entities_alone_is_scored_on_them():
    report = score(document(""), document(""))
    assert report.headlines == {"entities": Counts(5, 5, 5, 5)}
    assert "events" not in report.table()


@BOTH_RULES
@pytest.mark.parametrize(
    ("entities", "expected"),
    [
        ("T2 Protein DDD; T1 Protein EEE; T4 Protein serine", RIGHT),
        ("T2 Protein DDD; T1 Protein EE", WRONG),
        ("T2 Protein DDD; T1 Drug EEE", WRONG),
        ("T2 Protein DDD; T1 Protein serine", WRONG),
    ],
)
def test_events_on_found_entities_match_by_span(rules, entities, expected):
    answer = found(document("T10 Binding binds; E1 Binding:T10 Theme:T1 Theme2:T2", given=entities))
    assert count(BINDING, answer, rules) == expected


def test_genia_does_not_forgive_events_on_false_entities_where_gold_has_none():
    report = score(document("", given=""), found(document(BINDING)), Scorer("genia", 1, "approximate"))
    assert (report.events, report.skipped_documents) == (Counts(0, 0, 1, 0), 0)
    assert not report.left_out_types
