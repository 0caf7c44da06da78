from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from markup import document

from bioevent.tasks.entities import coupling
from bioevent.tasks.entities.contexts import LEVELS, Contexts
from bioevent.tasks.entities.coupling import FEATURE_MASK, WIDEST, Coupling, count_pairs
from bioevent.tasks.entities.names import JOINERS, NO_NAME, name_keys
from bioevent.tasks.entities.spans import named_sentences

LABELLED = [
    named
    for i in range(30)
    for named in named_sentences(
        document(f"We saw expression of [T1 Protein Abc{i}] here. The mice were fed with food{i} daily.")
    )
]
WORDS = st.lists(st.sampled_from(["IL", "il", "2", "il2", "-", "/", "a", "é", "."]), max_size=8)


def key(*words):
    return name_keys(words, len(words))[0, -1:]


@given(WORDS)
def test_runs_have_one_key_exactly_if_they_spell_the_same(words):
    keys, spellings = name_keys(words, 4), {}
    for first, extra in np.ndindex(keys.shape):
        run = words[first : first + extra + 1]
        if len(run) <= extra or run[0] in JOINERS or run[-1] in JOINERS:
            assert keys[first, extra] == NO_NAME
        else:
            spelling = "".join(word.lower() for word in run if word not in JOINERS)
            assert spellings.setdefault(spelling, keys[first, extra]) == keys[first, extra] != NO_NAME
    assert len(set(spellings.values())) == len(spellings)


def test_counts_equal_a_plain_count_whatever_the_chunks(monkeypatch):
    texts = ["expression of Xy-1 here", "zed xy1", "fed with zed daily", "expression of zed"] * 3
    plain = Counter()
    for words in (text.lower().replace("-", " - ").split() for text in texts):
        for first in range(len(words)):
            for run in (words[first:last] for last in range(first + 1, min(first + WIDEST, len(words)) + 1)):
                if {*run} <= {"xy", "-", "1", "xy1", "zed"} and "-" not in (run[0], run[-1]):
                    plain[int(key(*run)[0] & ~FEATURE_MASK)] += 1

    whole = count_pairs(Contexts(LABELLED), texts)
    monkeypatch.setattr(coupling, "CHUNK_WORDS", 5)
    np.testing.assert_array_equal(count_pairs(Contexts(LABELLED), texts), whole)
    uses = Counter()
    for pair, count in zip(*whole, strict=True):
        if pair & FEATURE_MASK < LEVELS:
            uses[int(pair & ~FEATURE_MASK)] += count
    assert uses == plain


def test_memory_is_bounded_by_dropping_the_rarest(monkeypatch):
    monkeypatch.setattr(coupling, "CHUNK_WORDS", 50)
    monkeypatch.setattr(coupling, "MOST_PAIRS", 40)
    pairs, _ = count_pairs(Contexts(LABELLED), (f"expression of rare{i} here; common" for i in range(500)))
    assert len(pairs) <= 40
    assert key("common")[0] & ~FEATURE_MASK in pairs & ~FEATURE_MASK


def test_an_unseen_name_resembles_the_names_whose_company_it_keeps():
    texts = ["expression of Abc1 here", "expression of Qrs-9 here", "fed with oats daily"] * 5
    learnt = Coupling.learn(LABELLED, texts, dictionary=["Wnt 5a", "qrs9", "-"])
    seen, unseen, other, listed, unknown = (
        learnt.values[learnt.rows(key(name))[0]] for name in ("abc1", "QRS9", "oats", "wnt5a", "nothing")
    )
    np.testing.assert_allclose(unseen[1:], seen[1:], atol=0.01)
    assert np.abs(other - seen).max() > 0.3
    assert [row[0] for row in (seen, unseen, listed)] == [0, 1, 1]
    assert not unknown.any()
