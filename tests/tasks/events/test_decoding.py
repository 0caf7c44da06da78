"""Graphs such as a network predicts, which no annotator would write."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st
from markup import document, readable

from bioevent.annotation.schema import WORD, Schema
from bioevent.formats.record import from_record, to_record
from bioevent.limits import MAX_NESTING, MAX_SENTENCE_EVENTS, MAX_TRIGGER_EVENTS
from bioevent.scoring.scorer import Scorer
from bioevent.tasks.events.decoding import decode
from bioevent.tasks.events.graph import Edge, Graph, Node, ScoredNode
from bioevent.tasks.events.merging import merge
from bioevent.text.tokens import split_sentences

SCHEMA = Schema.learn(
    [
        document(
            "[T1 Protein A] [T2 Protein B] [T3 Expression made] [T4 Up raises] "
            "[T5 Binding binds] [T6 Decay lost]",
            "E1 Expression:T3 Theme:T1",
            "E2 Up:T4 Theme:E1 Cause:T2",
            "E3 Up:T4 Theme:T1 Cause:E1",
            "E4 Up:T4 Theme:T1",
            "E5 Binding:T5 Theme:T1 Theme2:T2",
            "E6 Decay:T6 Theme:T1",
        )
    ]
)
PROTEINS = 40
TEXT = document(" ".join([*(f"[T{i} Protein p{i}]" for i in range(PROTEINS)), *(f"w{i}" for i in range(60))]))
SPANS = [span for sentence in split_sentences(TEXT) for span in sentence.spans]


def protein(number):
    return Node(number, "Protein", f"T{number}")


def word(number, node_type):
    return Node(PROTEINS + number, node_type)


def graph(edges, all_mates=True):
    edges = {Edge(*edge[:3]): edge[3] if len(edge) > 3 else 0.9 for edge in edges}
    nodes = [
        node for edge in edges for node in (edge.trigger, edge.filler) if node.type in SCHEMA.event_types
    ]
    mates = {
        frozenset(pair) for pair in combinations(edges, 2) if all_mates and pair[0].trigger == pair[1].trigger
    }
    return Graph({node: ScoredNode(SPANS[node.token], 0.95) for node in nodes}, edges, mates)


def events(predicted, event_types=None):
    return readable(decode(TEXT, [predicted], SCHEMA, event_types))


def test_a_cycle_loses_its_weakest_edge():
    a, b = word(0, "Up"), word(1, "Up")
    predicted = graph([(a, "Theme", b, 0.9), (b, "Cause", a, 0.6), (b, "Theme", protein(0))])
    assert events(predicted) == ["Up(w0, Theme=Up(w1, Theme=p0))", "Up(w1, Theme=p0)"]


def test_a_cause_alone_makes_no_event():
    assert events(graph([(word(0, "Up"), "Cause", protein(0))])) == []


def test_a_cause_that_makes_no_event_is_dropped_from_its_parent():
    up = word(0, "Up")
    assert events(graph([(up, "Theme", protein(0)), (up, "Cause", word(1, "Expression"))])) == [
        "Up(w0, Theme=p0)"
    ]


def test_a_role_takes_no_more_fillers_than_training_showed():
    edges = [
        (word(0, "Binding"), "Theme", protein(i), confidence) for i, confidence in enumerate([0.9, 0.5, 0.8])
    ]
    assert events(graph(edges)) == ["Binding(w0, Theme2=p2, Theme=p0)"]


def test_combinations_are_capped_with_a_warning(caplog):
    edges = [(word(0, "Up"), "Theme" if i % 2 else "Cause", protein(i)) for i in range(PROTEINS)]
    assert len(events(graph(edges))) == MAX_TRIGGER_EVENTS
    assert "1 trigger(s) lost events, from 'w0'" in caplog.text


def test_only_a_limit_that_drops_something_is_reported(caplog):
    edges = [(word(0, "Up"), "Theme" if i < 8 else "Cause", protein(i)) for i in range(24)]
    predicted = graph(edges)
    assert (len(events(predicted)), caplog.text) == (MAX_TRIGGER_EVENTS, "")
    predicted.nodes[word(0, "Up")].is_cut = True
    events(merge([(predicted, ["Up"])], SCHEMA))
    assert "lost events" in caplog.text


def test_a_sentence_keeps_its_most_confident_events(caplog):
    made = [(word(0, "Expression"), "Theme", protein(i), 0.9) for i in range(30)]
    raised = [(word(i, "Up"), "Theme", word(0, "Expression"), 0.5 + i / 100) for i in range(1, 20)]
    answer = decode(TEXT, [graph(made + raised)], SCHEMA)
    assert len(answer.events) == MAX_SENTENCE_EVENTS
    assert {event.text for event in answer.events.values()} == {"w0", *(f"w{i}" for i in range(11, 20))}
    assert "10 trigger(s) lost events, from 'w1'" in caplog.text


def test_nesting_is_capped():
    chain = [(word(i + 1, "Up"), "Theme", word(i, "Up")) for i in range(50)]
    assert len(events(graph([(word(0, "Up"), "Theme", protein(0)), *chain]))) == MAX_NESTING


def test_one_type_brings_only_the_events_that_it_takes():
    made = word(1, "Expression")
    edges = [
        (word(0, "Up"), "Theme", made),
        (made, "Theme", protein(0)),
        (word(2, "Decay"), "Theme", protein(1)),
    ]
    assert events(graph(edges), ["Up"]) == [
        "Expression(w1, Theme=p0)",
        "Up(w0, Theme=Expression(w1, Theme=p0))",
    ]


def test_a_regulation_takes_the_event_that_another_model_found_on_its_word():
    decay = graph([(word(1, "Decay"), "Theme", protein(0))])
    for filler_type in (WORD, "Expression"):
        up = graph([(word(0, "Up"), "Theme", word(1, filler_type))])
        merged = merge([(up, ["Up"]), (decay, ["Decay"])], SCHEMA)
        assert events(merged) == ["Decay(w1, Theme=p0)", "Up(w0, Theme=Decay(w1, Theme=p0))"]
        assert events(merge([(up, ["Up"])], SCHEMA)) == []


triggers = st.builds(word, st.integers(0, 4), st.sampled_from(sorted(SCHEMA.event_types)))
any_edge = st.tuples(
    triggers,
    st.sampled_from(["Theme", "Cause"]),
    triggers | st.builds(protein, st.integers(0, 3)),
    st.floats(0.5, 1),
)


@given(st.lists(any_edge, max_size=25), st.booleans())
def test_any_graph_gives_a_valid_document(edges, all_mates):
    merged = merge([(graph(edges, all_mates), SCHEMA.event_types)], SCHEMA)
    answer = decode(TEXT, [merged], SCHEMA)
    assert from_record(to_record(answer))[0].events == answer.events
    # The scorer refuses cycles and undefined ids.
    assert Scorer("general", 2, "strict").score([answer], {answer.id: answer}).events.answer == len(
        answer.events
    )
    for event in answer.events.values():
        assert sorted({argument.role for argument in event.links}) in SCHEMA.event_types[event.type].shapes
