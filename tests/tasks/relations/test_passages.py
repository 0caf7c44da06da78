from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from markup import document, links

from bioevent.annotation.schema import Schema
from bioevent.tasks.relations.passages import decode_passages, encode_passages, learn_reach, split_passages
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
