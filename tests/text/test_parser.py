import os
import threading
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markup import document
from trees import trees

from bioevent.annotation.document import Document, Mention, Span
from bioevent.errors import BioeventError, InputError
from bioevent.text import stanza_parser
from bioevent.text.conllu import read_conllu
from bioevent.text.parse_cache import ParseCache
from bioevent.text.parser import Parser
from bioevent.text.sentence import ROOT
from bioevent.text.spanning_tree import with_short_cut
from bioevent.text.stanza_parser import StanzaParser

DOCUMENT = document("[T1 Protein NF kappa B] up-regulates it")
WORDS = [
    ("NF", 3, "nn"),
    ("kappa", 3, "nn"),
    ("B", 4, "nsubj"),
    ("up-regulates", 0, "root"),
    ("it", 4, "obj"),
]
needs_stanza = pytest.mark.skipif(
    not os.environ.get("STANZA_RESOURCES_DIR"),
    reason="needs Stanza's craft package: set STANZA_RESOURCES_DIR",
)


def conllu(words):
    return "".join(
        f"{i}\t{w}\t_\tX\t{label.upper()}\t_\t{head}\t{label}\t_\t_\n"
        for i, (w, head, label) in enumerate(words, 1)
    )


def beside(folder, contents):
    (folder / "doc.conllu").write_bytes(contents.encode())
    return replace(DOCUMENT, source=folder / "doc.txt")


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n"])
def test_a_conllu_tree_is_carried_over_to_our_tokens(tmp_path, save):
    parser = Parser()
    (sentence,) = parser.parse(parser.split(beside(tmp_path, save("# parser = mine\n" + conllu(WORDS)))))
    assert parser.name == "mine"
    assert sentence.words == ("NF kappa B", "up", "-", "regulates", "it")
    assert sentence.tree.heads == (3, 3, 3, ROOT, 3)
    assert (sentence.tags[0], sentence.tree.labels[0]) == ("NSUBJ", "nsubj")


def test_another_parsers_labels_are_refused_unless_allowed(tmp_path):
    doc = beside(tmp_path, "# parser = mine\n" + conllu(WORDS))
    with pytest.raises(BioeventError, match=r"parser is yours.*comes from mine.*allow_other"):
        Parser("yours").split(doc)
    assert Parser("yours", allow_other=True).split(doc)[0].tree
    assert Parser("yours", conllu=False).split(doc)[0].tree is None


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (conllu([("XX", 0, "root")]), r"doc.conllu:1: the word 'XX' is not next"),
        (conllu([("NF", 0, "root")]), "end before the text"),
        (conllu([("NF", 2, "a"), ("kappa", 1, "b")]), "do not form a tree"),
        (conllu([("NF", 7, "a")]), "do not form a tree"),
        ("\n1 NF _ X X _ 0 root _ _\n", "doc.conllu:2: not ten tab-separated columns"),
    ],
)
def test_a_broken_conllu_file_is_named(tmp_path, contents, message):
    with pytest.raises(InputError, match=message):
        Parser().split(beside(tmp_path, contents))


@given(st.lists(trees(6), min_size=1, max_size=3), st.data())
def test_any_entities_leave_each_sentence_a_tree(tmp_path_factory, forest, data):
    path = tmp_path_factory.getbasetemp() / "generated.conllu"
    path.write_text("\n".join(conllu([("a-b", head + 1, "dep") for head in tree.heads]) for tree in forest))
    text = "a-b " * sum(len(tree.heads) for tree in forest)
    drawn = data.draw(st.lists(st.tuples(st.integers(0, len(text) - 1), st.integers(1, 12)), max_size=3))
    spans = [Span(start, min(start + size, len(text))) for start, size in drawn]
    mentions = tuple(Mention(f"T{i}", "Protein", (span,), given=True) for i, span in enumerate(spans))
    for sentence in read_conllu(path, Document("generated", text, mentions))[1]:
        assert sentence.tree.depths.count(0) == 1


def test_runs_that_share_the_cache_compute_each_sentence_once():
    sentences = [(f"word{i}",) for i in range(1200)]
    computed, results = [], []

    def compute(some):
        computed.extend(some)
        return [words[0].upper() for words in some]

    def run():
        results.append(ParseCache("shared").fetch(sentences, compute))

    threads = [threading.Thread(target=run) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(computed) == sorted(sentences)
    assert results == [[words[0].upper() for words in sentences]] * 3


@given(trees(), st.integers(0, 999), st.sampled_from([0.0, 2.0, 9.0]))
def test_the_short_cut_finds_the_tree_that_stanza_finds(tree, seed, certainty):
    from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root as search

    scores = np.random.default_rng(seed).normal(-20, 1, (len(tree.heads) + 1,) * 2)
    scores[range(1, len(scores)), np.array(tree.heads) + 1] += certainty
    assert with_short_cut(search)(scores).tolist() == search(scores).tolist()


@pytest.mark.slow
@needs_stanza
def test_stanza_parses_our_tokens_once(monkeypatch):
    doc = document("[T1 Protein NF-kappa B p65] induces [T2 Protein IL-2] expression.")
    parser = Parser(sentence_parser=StanzaParser(cache=True))
    (sentence,) = parser.parse(parser.split(doc))
    assert sentence.tags[1] == "VBZ"
    assert sentence.tree.heads[:4] == (1, ROOT, 3, 1)
    assert parser.name.startswith("stanza/craft/")

    monkeypatch.setattr(stanza_parser, "_run", lambda *_: pytest.fail("the cache was not used"))
    assert Parser(sentence_parser=StanzaParser(cache=True)).parse(parser.split(doc)) == [sentence]


@needs_stanza
def test_a_mistyped_package_lists_the_valid_ones():
    parser = Parser(sentence_parser=StanzaParser("kraft"))
    with pytest.raises(BioeventError, match=r"no English parser 'kraft'.*craft"):
        parser.parse(parser.split(DOCUMENT))


@pytest.mark.parametrize(
    ("trained_with", "remedy"),
    [
        ("stanza/craft/old", "Stanza's files have changed since, so point STANZA_RESOURCES_DIR at the old"),
        ("stanza/genia/new", "set parser.package=genia"),
        ("mine", "give every text a CoNLL-U file"),
    ],
)
def test_a_model_without_its_own_parser_is_told_how_to_get_the_right_one(monkeypatch, trained_with, remedy):
    monkeypatch.setattr(StanzaParser, "name", "stanza/craft/new")
    parser = Parser(trained_with)
    with pytest.raises(BioeventError, match=remedy):
        parser.parse(parser.split(DOCUMENT))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("error", "remedy"),
    [(ValueError("md5"), r"resources\.json may be stale"), (ConnectionError(), "the network")],
)
def test_a_stale_list_of_models_is_told_from_a_missing_network(monkeypatch, tmp_path, error, remedy):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    (tmp_path / "resources.json").write_text("{}")
    monkeypatch.setattr("stanza.Pipeline", Mock(side_effect=error))
    with pytest.raises(BioeventError, match=remedy):
        StanzaParser("other").parse(Parser().split(DOCUMENT))
