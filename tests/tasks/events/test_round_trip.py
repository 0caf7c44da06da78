"""Gold, through the graph and back."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markup import document, readable

from bioevent.analysis.ceiling import find_ceiling
from bioevent.annotation.document import Equivalence
from bioevent.annotation.schema import Schema
from bioevent.formats.folder import read_folder
from bioevent.scoring.scorer import Scorer
from bioevent.tasks.events.decoding import decode
from bioevent.tasks.events.encoding import encode
from bioevent.text.tokens import split_sentences


def round_trip(gold):
    schema = Schema.learn([gold])
    return decode(gold, encode(gold, split_sentences(gold), schema), schema)


CASES = {
    "nesting": document(
        "The [T3 Phosphorylation phosphorylation] of [T1 Protein TRAF2] "
        "[T4 Inhibition inhibits] [T2 Protein CD40].",
        "E1 Phosphorylation:T3 Theme:T1",
        "E2 Inhibition:T4 Theme:T2 Cause:E1",
    ),
    "one protein binds each of two": document(
        "[T1 Protein A] [T4 Binding binds] [T2 Protein B] and [T3 Protein C].",
        "E1 Binding:T4 Theme:T1 Theme2:T2",
        "E2 Binding:T4 Theme:T1 Theme2:T3",
    ),
    "causes keep their own themes": document(
        "[T1 Protein A] and [T2 Protein B] [T5 Up raise] [T3 Protein C] and [T4 Protein D], respectively.",
        "E1 Up:T5 Theme:T3 Cause:T1",
        "E2 Up:T5 Theme:T4 Cause:T2",
    ),
    "a site follows the second theme": document(
        "[T1 Protein A] [T3 Binding binds] the [T2 Protein B] [T4 Entity core promoter].",
        "E1 Binding:T3 Theme:T1 Theme2:T2 Site2:T4",
    ),
    "no arguments": document("[T1 Growth Angiogenesis] was slow.", "E1 Growth:T1"),
    "a trigger of several words": document(
        "[T1 Protein A] [T2 Regulation plays a role] here.", "E1 Regulation:T2 Theme:T1"
    ),
    "one filler in two roles": document(
        "[T1 Protein A] [T2 Regulation autoregulates].", "E1 Regulation:T2 Theme:T1 Cause:T1"
    ),
    "an entity inside a word": document(
        "phospho[T1 Protein STAT3] was [T2 Expression made].", "E1 Expression:T2 Theme:T1"
    ),
    "roles that differ only in their number": document(
        "[T1 Protein B] is [T3 Block blocked] by [T2 Protein A].", "E1 Block:T3 Arg1:T2 Arg2:T1"
    ),
    "attributes": document(
        "[T1 Protein A] may not be [T2 Expression made].",
        "E1 Expression:T2 Theme:T1",
        "M1 Negation E1",
        "A1 Certainty E1 Low",
    ),
}


@pytest.mark.parametrize("gold", CASES.values(), ids=CASES)
def test_events_come_back_whole(gold):
    assert readable(round_trip(gold)) == readable(gold)


@st.composite
def documents(draw):
    """Triggers over proteins and earlier triggers. Each takes all events of an inner one, as in GENIA."""
    proteins, triggers = draw(st.integers(1, 5)), draw(st.integers(1, 4))
    words = [f"[T{i} Protein p{i}]" for i in range(proteins)]
    fillers = [[f"T{i}"] for i in range(proteins)]
    lines = []
    for trigger in range(proteins, proteins + triggers):
        name = draw(st.sampled_from(["Alpha", "Beta"]))
        words.append(f"[T{trigger} {name} t{trigger}]")
        chosen = draw(st.lists(st.sampled_from(fillers), min_size=1, max_size=4, unique_by=tuple))
        start = len(lines)
        while chosen:
            themes, causes = chosen.pop(), chosen.pop() if chosen and draw(st.booleans()) else [None]
            for theme in themes:
                for cause in causes:
                    lines.append(
                        f"E{len(lines)} {name}:T{trigger} Theme:{theme}"
                        + (f" Cause:{cause}" if cause else "")
                    )
        fillers.append([f"E{i}" for i in range(start, len(lines))])
    return document(" ".join(draw(st.permutations(words))), *lines)


@given(documents())
def test_generated_events_come_back_whole(gold):
    assert readable(round_trip(gold)) == readable(gold)


def test_an_argument_in_another_sentence_is_lost_and_counted():
    gold = document(
        "We studied [T1 Protein A]. It is [T3 Expression made], and [T2 Protein B] is [T4 Expression made].",
        "E1 Expression:T3 Theme:T1",
        "E2 Expression:T4 Theme:T2",
    )
    ceiling = find_ceiling([gold], Schema.learn([gold]), Scorer("general", 2, "approximate"))
    assert ceiling.report.events.recall == 50
    assert ceiling.lost == {"an argument is in another sentence": 1}


@pytest.mark.parametrize(
    ("corpus", "rules", "task", "floor"),
    [
        ("ge11", "genia", 1, 93),
        ("ge11", "genia", 2, 93),
        ("ge13", "general", 1, 88),
        ("cg13", "general", 2, 88),
        ("pc13", "general", 2, 88),
        ("epi11", "general", 2, 88),
        ("id11", "general", 2, 88),
    ],
)
def test_ceiling_of_real_devel_sets(data, corpus, rules, task, floor):
    train, devel = (read_folder(data / "corpora" / corpus / split) for split in ("train", "devel"))
    assert (
        find_ceiling(devel, Schema.learn(train), Scorer(rules, task, "approximate")).report.events.f1 >= floor
    )


def test_swapping_two_numbered_roles_is_wrong_but_swapping_two_themes_is_not():
    marked = "[T1 Protein B] is [T3 Block blocked] by [T2 Protein A]."
    for role, matches in (("Arg", 0), ("Theme", 1)):
        gold, answer = (
            document(marked, f"E1 Block:T3 {role}1:{a} {role}2:{b}") for a, b in (("T1", "T2"), ("T2", "T1"))
        )
        assert Scorer("general", 2, "strict").score([gold], {"doc": answer}).events.gold_matched == matches


@pytest.mark.parametrize("linked", ["T1", "T2", "T3"])
def test_of_equivalent_names_the_first_in_the_triggers_sentence_is_learnt(linked):
    gold = document(
        "[T1 Protein BSF-1] is old. Here [T2 Protein interleukin 4] ([T3 Protein IL-4]) is [T4 Making made].",
        f"E1 Making:T4 Theme:{linked}",
    )
    gold = replace(gold, annotations=(Equivalence("*", "Equiv", ("T3", "T1", "T2")), *gold.annotations))
    assert readable(round_trip(gold)) == ["Making(made, Theme=interleukin 4)"]
    assert not find_ceiling([gold], Schema.learn([gold]), Scorer()).lost
