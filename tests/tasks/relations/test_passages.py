from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from markup import document, links

from bioevent.annotation.schema import Schema
from bioevent.tasks.relations.passages import decode_passages, encode_passages, learn_reach, split_passages
from bioevent.tasks.relations.targets import RelationLabels, RelationTargets
from bioevent.text.sentence import ROOT, Tree
from bioevent.text.tokens import split_sentences


def parsed(doc):
    """Each word hangs from the one before."""
    return [
        replace(s, tags=("X",) * len(s), tree=Tree(tuple(range(-1, len(s) - 1)), ("dep",) * len(s)))
        for s in split_sentences(doc)
    ]


@st.composite
def annotated(draw):
    """A document, and the sentence of each of its mentions."""
    sizes = draw(st.lists(st.integers(0, 3), min_size=1, max_size=5))
    homes = [i for i, size in enumerate(sizes) for _ in range(size)]
    marks = [f"[T{i} {draw(st.sampled_from('AB'))} name], " for i in range(len(homes))]
    text = " ".join(
        f"Then {''.join(mark for mark, home in zip(marks, homes, strict=True) if home == i)}ended."
        for i in range(len(sizes))
    )
    mention = st.integers(0, max(len(homes) - 1, 0))
    relations = draw(st.sets(st.tuples(st.sampled_from(["Has", "In>"]), mention, mention), max_size=6))
    lines = [f"R{i} {name} Arg1:T{a} Arg2:T{b}" for i, (name, a, b) in enumerate(sorted(relations)) if a != b]
    lines += [f"A{i} {draw(st.sampled_from([f'Time T{i} Past', f'Flag T{i}']))}" for i in range(len(homes))]
    return document(text, *lines, given="AB"), homes


@given(annotated(), st.integers(0, 4))
def test_gold_comes_back_unless_it_reaches_too_far(case, reach):
    gold, homes = case
    schema = replace(Schema.learn([gold]), reach=reach)
    passages = split_passages(gold, parsed(gold), schema)
    encode_passages(gold, passages)
    home = {mention.start: homes[int(mention.id[1:])] for mention in gold.entities}
    near = {
        link
        for link in links(gold)
        if link[0] in ("Time", "Flag") or abs(home[link[1][1]] - home[link[2][1]]) <= reach
    }
    assert links(decode_passages(gold.without_answers(), passages, schema)) == near

    pairs = [(p.mentions[a].id, p.mentions[b].id) for p in passages for a, b in p.pairs]
    assert len(pairs) == len(set(map(frozenset, pairs))), "each pair is classified once"
    for passage in passages:
        assert passage.relations.keys() <= set(passage.pairs)
        assert passage.sentence.tree.heads.count(ROOT) == 1
        assert len(passage.sentence.tree.depths) == len(passage.sentence)


def test_the_reach_covers_all_but_the_rare_distances():
    text = "[T1 A a] is. [T2 A b] is. None here. [T3 A c] is."
    near, far = (document(text, f"R1 Has Arg1:{name} Arg2:T1", given="A") for name in ("T2", "T3"))
    for documents, reach in (([near] * 30 + [far], 1), ([near] * 3 + [far], 3)):
        assert learn_reach(documents, [split_sentences(d) for d in documents]) == reach


def decoded(gold, **changes):
    """Gold's relations through the passages and back, onto its own entities and events."""
    schema = replace(Schema.learn([gold]), **changes)
    passages = split_passages(gold, parsed(gold), schema)
    encode_passages(gold, passages)
    return decode_passages(
        replace(gold, annotations=tuple(a for a in gold.annotations if a.id not in gold.relations)),
        passages,
        schema,
    )


def test_relations_join_events_and_found_entities():
    gold = document(
        "[T3 Loss Loss] of [T1 Protein A] preceded [T4 Gain gain] at the [T2 Protein B] [T5 Part promoter] "
        "[T6 Part region].",
        "E1 Loss:T3 Theme:T1",
        "E2 Gain:T4 Theme:T2",
        "R1 Before Arg1:E1 Arg2:E2",
        "R2 Has Arg1:T2 Arg2:T5",
    )
    assert Schema.learn([gold]).found_types == ["Part"]
    answer = decoded(gold)
    assert [(r.type, r.links) for r in answer.relations.values()] == [
        (r.type, r.links) for r in gold.relations.values()
    ]
    assert "T6" not in answer.mentions, "no event or relation takes it"


def test_a_fact_has_one_bag_however_its_names_are_written():
    gold = document(
        "[T1 Protein Tumor necrosis factor] ([T2 Protein TNF]) raises [T3 Protein IL-6]. "
        "[T4 Protein Il6] follows [T5 Protein TNF], which binds [T6 Protein B].",
        "R1 Raises Arg1:T5 Arg2:T4",
        "R2 Raises Arg1:T2 Arg2:T3",
        "R3 Binds Arg1:T5 Arg2:T6",
    )
    schema = Schema.learn([gold], bags=True)
    passages = split_passages(gold, parsed(gold), schema)
    encode_passages(gold, passages)
    labels = RelationLabels.learn(passages, bags=True)
    targets = RelationTargets.of_document(passages, schema, labels)
    ids = [mention.id for passage in passages for mention in passage.mentions]

    def members(bag):
        cells = np.argwhere(targets.bags == bag)
        return {
            (ids[targets.pairs[row][0]], labels.relations[k], ids[targets.pairs[row][1]]) for row, k in cells
        }

    assert [members(bag) for bag in np.unique(targets.bags[targets.relations])] == [
        {("T1", "Raises>", "T3"), ("T2", "Raises>", "T3"), ("T4", "Raises<", "T5")},
        {("T5", "Binds>", "T6")},
    ]


def test_weak_evidence_adds_up_at_the_likeliest_pair_of_a_bag():
    gold = document(
        "[T1 Protein A] binds [T2 Protein B]. [T3 Protein B] holds [T4 Protein A].",
        "R1 Binds Arg1:T1 Arg2:T2",
    )
    schema = Schema.learn([gold], bags=True)
    passages = split_passages(gold, parsed(gold), schema)
    for passage, probability in zip(passages, (0.2, 0.25), strict=True):
        passage.relations[0, 1] = {"Binds>": probability}
    (relation,) = decode_passages(gold.without_answers(), passages, schema, 0.3).relations.values()
    assert (relation.referenced_ids, relation.confidence) == (
        ("T3", "T4"),
        round(7 / 19, 3),
    )  # odds 1/4 + 1/3
    assert not decode_passages(gold.without_answers(), passages, replace(schema, bags=False), 0.3).relations


def test_two_predictions_of_a_passage_are_averaged_by_weight():
    gold = document("[T1 Protein A] binds [T2 Protein B].", "R1 Binds Arg1:T1 Arg2:T2")
    (passage,) = split_passages(gold, parsed(gold), Schema.learn([gold]))
    passage.relations[0, 1] = {"Binds>": 0.5, "Raises>": 1.0}
    passage.average_with(replace(passage, relations={(0, 1): {"Binds>": 1.0, "Raises<": 0.5}}), 0.75)
    assert passage.relations == {(0, 1): {"Binds>": 0.875, "Raises>": 0.25, "Raises<": 0.375}}
    assert passage.likeliest_relation == 0.875
