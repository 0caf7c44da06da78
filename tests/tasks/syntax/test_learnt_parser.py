import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import trees

from bioevent import load, read
from bioevent.corpora.corpus import SAMPLE
from bioevent.tasks.syntax.decoding import best_tree
from bioevent.text.sentence import ROOT, Tree


@given(st.integers(1, 40), st.integers(0, 999))
def test_any_scores_give_a_tree_with_one_root(size, seed):
    heads = best_tree(np.random.default_rng(seed).normal(size=(size, size)).round(seed % 3))
    tree = Tree(tuple(ROOT if head == token else head for token, head in enumerate(heads)), labels=())
    assert tree.depths.count(0) == 1  # A cycle would raise an error.


@given(trees())
def test_best_heads_that_form_a_tree_are_kept(tree):
    heads = [token if head == ROOT else head for token, head in enumerate(tree.heads)]
    assert best_tree(np.eye(len(heads))[heads]).tolist() == heads


def test_it_learns_its_teachers_trees_and_parses_alone_as_in_a_batch(sample_run):
    extractor = load(sample_run)
    taught = [
        sentence for document in read(SAMPLE / "devel") for sentence in extractor.parser.split(document)
    ]
    bare = [replace(sentence, tags=None, tree=None) for sentence in taught]
    parsed = extractor.parser.parse(bare)

    def agreement(labels):
        return np.mean(np.concatenate(list(map(labels, taught))) == np.concatenate(list(map(labels, parsed))))

    assert agreement(lambda sentence: sentence.tags) > 0.85
    assert agreement(lambda sentence: sentence.tree.heads) > 0.75
    assert agreement(lambda sentence: sentence.tree.labels) > 0.75
    assert [extractor.parser.parse([sentence])[0] for sentence in bare[:10]] == parsed[:10]


@pytest.mark.parametrize(
    "text", ["", "TRAF2", "TRAF2 binds " + "a , " * 400, "\u65e5\u672c TRAF2 \U0001f9ec ?!"]
)
def test_the_samples_model_takes_any_text(sample_run, text):
    assert load(sample_run)(text).text == text


def test_prediction_needs_no_stanza_and_no_cache(sample_run, tmp_path):
    script = f"""
import sys, bioevent
print(*bioevent.load({str(sample_run)!r})("IL-4 induces phosphorylation of STAT6.").events.values())
assert "stanza" not in sys.modules
"""
    nothing = {"STANZA_RESOURCES_DIR": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    ran = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | nothing, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert "Phosphorylation(Theme=STAT6)" in ran.stdout
    assert not list(tmp_path.iterdir())
