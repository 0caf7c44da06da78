from dataclasses import replace

from markup import document

from bioevent.analysis.paths import argument_paths
from bioevent.text.sentence import ROOT, Tree
from bioevent.text.tokens import split_sentences


def test_a_path_climbs_to_the_common_ancestor_and_descends():
    marked = "[T1 Making Expression] needs more [T2 Protein Tax]. So does [T3 Protein Rex]."
    doc = document(marked, "E1 Making:T1 Cause:T2 Theme:T3")
    first, second = split_sentences(doc)
    tree = Tree((1, ROOT, 3, 1, 1), ("nsubj", "root", "amod", "obj", "punct"))
    assert argument_paths(doc, doc.events["E1"], [replace(first, tree=tree), second]) == [
        ("Cause", "Expression ←nsubj- needs -obj→ Tax"),
        ("Theme", "(in another sentence)"),
    ]
