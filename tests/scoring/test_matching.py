"""What holds under both sets of rules."""

import pytest
from scoring.sketch import RIGHT, WRONG, count, document

from bioevent.annotation.document import Document, Event, Link, Mention, Span
from bioevent.errors import InputError
from bioevent.limits import MAX_NESTING
from bioevent.scoring.matching import Matcher
from bioevent.scoring.scorer import Scorer

pytestmark = pytest.mark.parametrize("rules", ["genia", "general"])


def expression(words="expression", theme="T3"):
    return f"T10 Gene_expression {words}; E1 Gene_expression:T10 Theme:{theme};"


def regulation(arguments):
    return expression() + f"T11 Regulation induced; E2 Regulation:T11 {arguments};"


@pytest.mark.parametrize(
    ("words", "expected"),
    [("rapid expression of", RIGHT), ("rapid", RIGHT), ("the rapid expression", WRONG), ("of CCC", WRONG)],
)
def test_an_approximate_trigger_lies_within_a_word_of_gold(rules, words, expected):
    assert count(expression(), expression(words), rules) == expected
    assert count(expression(), expression(words), rules, match="strict") == WRONG


def test_only_gold_is_widened(rules):
    assert count(expression("the rapid expression"), expression(), rules) == RIGHT


@pytest.mark.parametrize(("words", "expected"), [("binding,", RIGHT), ("binding, which", WRONG)])
def test_punctuation_stops_widening(rules, words, expected):
    text, given = "AAA and its binding, which", "T3 Protein AAA"
    gold, answer = document(expression("binding"), given, text), document(expression(words), given, text)
    assert count(gold, answer, rules) == expected


def test_only_genia_widens_into_a_mention(rules):
    text, given = "AAAbinding", "T3 Protein AAA"
    gold, answer = document(expression("binding"), given, text), document(expression("Abinding"), given, text)
    assert count(gold, answer, rules) == (RIGHT if rules == "genia" else WRONG)


def test_only_genia_widens_across_lines(rules):
    text, given = "AAA binding one\ntwo", "T3 Protein AAA"
    gold, answer = document(expression("binding"), given, text), document(expression("two"), given, text)
    assert count(gold, answer, rules) == (RIGHT if rules == "genia" else WRONG)


@pytest.mark.parametrize(
    ("words", "approximate", "strict"),
    [
        ("very~expression", RIGHT, RIGHT),
        ("very strongly induced the rapid expression", RIGHT, WRONG),
        ("expression", RIGHT, WRONG),
        ("induced", WRONG, WRONG),
    ],
)
def test_discontinuous_triggers(rules, words, approximate, strict):
    assert count(expression("very~expression"), expression(words), rules) == approximate
    assert count(expression("very~expression"), expression(words), rules, match="strict") == strict


def test_the_theme_must_be_right(rules):
    assert count(expression(), expression(theme="T4"), rules) == WRONG


def test_an_equivalent_mention_will_do(rules):
    assert count("* Equiv T1 T2;" + expression(theme="T1"), expression(theme="T2"), rules) == RIGHT


def test_gold_matches_itself_whichever_equivalent_it_uses(rules):
    gold = expression(theme="T2") + "* Equiv T1 T2"
    assert count(gold, gold, rules) == RIGHT


def test_arguments_may_be_written_in_any_order(rules):
    assert count(regulation("Cause:T1 Theme:E1"), regulation("Theme:E1 Cause:T1"), rules) == (2, 2, 2, 2)


def test_a_nested_or_modified_event_needs_only_its_themes_unless_strict(rules):
    outer = "T12 Regulation binds; E3 Regulation:T12 Theme:E2; M1 Negation E2"
    gold, answer = regulation("Theme:E1 Cause:T1") + outer, regulation("Theme:E1 Cause:T2") + outer
    assert count(gold, answer, rules) == (3, 2, 3, 2)
    assert count(gold, answer, rules, match="strict") == (3, 1, 3, 1)
    assert count(gold, answer, rules, task=3, of="modifications") == RIGHT
    assert count(gold, answer, rules, task=3, match="strict", of="modifications") == WRONG


def test_task_1_drops_sites_and_merges_what_is_left_parents_included(rules):
    events = """
        T10 Phosphorylation binds; T11 Regulation induced; T12 Entity serine;
        E1 Phosphorylation:T10 Theme:T5; E2 Phosphorylation:T10 Theme:T5 Site:T12;
        E3 Regulation:T11 Theme:E1; E4 Regulation:T11 Theme:E2
    """
    assert count(events, events, rules, task=1) == (2, 2, 2, 2)
    assert count(events, events, rules, task=2, match="strict") == (4, 4, 4, 4)


def test_a_second_right_answer_earns_nothing_and_costs_nothing(rules):
    answer = expression() + "T11 Gene_expression rapid; E2 Gene_expression:T11 Theme:T3"
    assert count(expression(), answer, rules) == RIGHT


def test_given_entities_align_by_span_whatever_their_ids(rules):
    swapped = "T3 Protein AAA; T1 Protein CCC"
    assert count(expression(), document(expression(theme="T1"), swapped), rules) == RIGHT
    assert count(expression(), document(expression(theme="T3"), swapped), rules) == WRONG


@pytest.mark.parametrize("entity", ["T3 Protein CCC,", "T3 Chemical CCC"])
def test_sharing_an_id_with_a_gold_entity_means_nothing(rules, entity):
    assert count(expression(), document(expression(), entity), rules) == WRONG


def test_a_declared_copy_of_a_given_entity_matches_only_under_general_rules(rules):
    answer = "T20 Protein CCC;" + expression(theme="T20")
    assert count(expression(), answer, rules) == (WRONG if rules == "genia" else RIGHT)


def test_verdicts_cover_every_id(rules):
    gold = expression() + "E2 Gene_expression:T10 Theme:T4"
    answer = expression() + "E7 Gene_expression:T10 Theme:T3; E8 Gene_expression:T10 Theme:T5"
    verdicts = Scorer(rules, 2, "strict").judge(document(gold), document(answer))
    assert {id: verdict.matched for id, verdict in verdicts.gold.items()} == {"E1": True, "E2": False}
    assert {id: (verdict.matched, verdict.counted) for id, verdict in verdicts.answer.items()} == {
        "E1": (True, True),
        "E7": (True, False),
        "E8": (False, True),
    }


def tower(depth):
    """Each event takes the one below twice, so there are 2**depth paths from the top."""
    lines = [f"E{level + 1} Regulation:T11 Theme:E{level} Cause:E{level}" for level in range(1, depth)]
    return ";".join(["T11 Regulation induced; E1 Regulation:T11 Theme:T1", *lines])


def test_shared_fillers_are_compared_once(rules):
    assert count(tower(MAX_NESTING), tower(MAX_NESTING), rules, match="strict") == (MAX_NESTING,) * 4


@pytest.mark.parametrize("one_trigger", [True, False])
def test_comparisons_grow_with_the_events_not_their_square(rules, one_trigger, monkeypatch):
    size = 300
    annotations = []
    for index in range(size):
        trigger, theme = (0, index) if one_trigger else (index, 0)
        annotations += [
            Mention(f"P{index}", "Protein", (Span(8 * index, 8 * index + 3),), given=True),
            Mention(f"T{index}", "Binding", (Span(8 * index + 4, 8 * index + 7),)),
            Event(f"E{index}", "Binding", f"T{trigger}", (Link("Theme", f"P{theme}"),)),
        ]
    gold = Document("large", "AAA hit " * size, tuple(annotations))
    compared, compare = [], Matcher.items_match
    monkeypatch.setattr(Matcher, "items_match", lambda *pair: compared.append(pair) or compare(*pair))
    assert count(gold, gold, rules) == (size,) * 4
    assert len(compared) <= 2 * size


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (document(expression(theme="T99")), "refers to T99"),
        (document(regulation("Theme:E2")), "cycle"),
        (document(tower(MAX_NESTING + 1)), "nested more than"),
        (document("", given="", text="Another text."), "text differs"),
    ],
)
def test_an_invalid_document_is_an_error(rules, answer, cause):
    with pytest.raises(InputError, match=f"^one: .*{cause}"):
        count(expression(), answer, rules)
