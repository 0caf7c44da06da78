from dataclasses import replace

import pytest
from markup import document

from bioevent.annotation.schema import Schema
from bioevent.tasks.attributes import likely_attributes
from bioevent.tasks.relations.features import MENTION_FEATURES, PAIR_FEATURES, describe
from bioevent.tasks.relations.passages import split_passages
from bioevent.text.sentence import ROOT, Tree
from bioevent.text.tokens import split_sentences


def test_a_mention_is_told_its_tense_and_the_nearest_time():
    text = document(
        "He [T1 EVENT said] it will be [T2 EVENT sold] on [T3 TIME next Friday].",
        "R1 Before Arg1:T1 Arg2:T2",
        given=("EVENT", "TIME"),
    )
    (sentence,) = split_sentences(text)
    tree = Tree(
        (1, ROOT, 5, 5, 5, 1, 5, 6, 1), ("subj", "root", "subj", "aux", "aux", "comp", "prep", "obj", "stop")
    )
    parsed = replace(sentence, tags=("PRP", "VBD", "PRP", "MD", "VB", "VBN", "IN", "NNP", "."), tree=tree)
    (passage,) = split_passages(text, [parsed], Schema.learn([text]))
    (said, sold, _), (pair,) = describe(passage, with_syntax=True)
    assert "tense VBD" in said
    assert sold[5:] == ("tense will be VBN", "head said", "under VBD, as comp", "near friday", "steps 2 on")
    assert pair[3:5] == ("tenses VBD, will be VBN", "path [] ['comp']")
    assert (len(sold), len(pair)) == (MENTION_FEATURES, PAIR_FEATURES)


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [([0.3, 0.34, 0.3, 0.2], {"Time Now"}), ([0.1, 0.1, 0.1, 0.6], {"Negated"})],
)
def test_an_attribute_whose_values_share_its_probability_still_gets_one(probabilities, expected):
    labels = ["Time Past", "Time Now", "Time Future", "Negated"]
    assert likely_attributes(probabilities, labels, labels) == expected
