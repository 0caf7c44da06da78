import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markup import document

from bioevent.annotation.document import Document
from bioevent.text.tokens import split_sentences, split_words

SENTENCES = [
    "In resting cells from healthy donors, AKT1 phosphorylates MDM2 and so lowers p53 (Fig. 2A).",
    "Expression of JUN in E. coli was low, whereas S. Typhimurium made plenty of it.",
    "p21 did not bind CDK2, CDK4 or protein kinase A in any of the 12 samples that we tested.",
    "The effect was TNF-dependent, and it was lost when these cells were kept without serum.",
    "We conclude that NF-κB controls IL-6 secretion, as Roe et al. (1999) first suggested.",
]
PARAGRAPHS = st.permutations(SENTENCES).map(" ".join)


def words(text):
    return [" ".join(sentence.words) for sentence in split_sentences(Document("doc", text))]


def quotes(text):
    return [text[start:end] for s in split_sentences(Document("doc", text)) for start, end in s.spans]


@given(PARAGRAPHS, st.integers(25, 140), st.sampled_from(["\n", "\r\n", " \n", "\r"]), st.integers(0, 6))
def test_wrapping_changes_nothing(text, width, line_end, indent):
    lines = textwrap.wrap(text, width, subsequent_indent=" " * indent)
    assert words(line_end.join(lines)) == words(text)


@given(PARAGRAPHS, st.integers(60, 140))
def test_a_heading_above_wrapped_text_stays_a_sentence(text, width):
    assert words(f"AKT1 acts on MDM2\n{textwrap.fill(text, width)}") == ["AKT1 acts on MDM2", *words(text)]


def test_one_sentence_may_wrap_only_before_a_name():
    text = "When these cells were kept for an hour without any serum, purified\nAKT1 bound MDM2."
    assert words(text) == words(text.replace("\n", " "))


@given(PARAGRAPHS, st.data())
def test_invisible_characters_change_nothing(text, data):
    letters = list(text)
    for position in data.draw(st.lists(st.integers(0, len(text)), max_size=30)):
        letters.insert(position, data.draw(st.sampled_from("\xad\u200b\u200c\u200d\u200e\u2060\ufeff")))
    assert words("".join(letters)) == words(text)


@given(PARAGRAPHS, st.data())
def test_inline_tags_and_character_references_change_nothing(text, data):
    letters = list(text)
    for position in data.draw(st.sets(st.integers(0, len(text) - 1), max_size=30)):
        form = data.draw(st.sampled_from(["<i>{}</i>", '<span class="a b">{}', "&#{1};", "&#x{1:X};"]))
        letters[position] = form.replace("{}", "{0}").format(text[position], ord(text[position]))
    assert words("".join(letters)) == words(text)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("It is phos-\nphorylated and in-\r\n  active.", "It is phosphorylated and inactive."),
        ("It is phos\xad\nphorylated.", "It is phosphorylated."),
        (
            "It is kinase-\ndependent in wild-\ntype IL-\n6 cells.",
            "It is kinase-dependent in wild-type IL-6 cells.",
        ),
        ("Both pre-\nand postnatal cells.", "Both pre- and postnatal cells."),
        ("A ligand makes ligand-\ngated pores.", "A ligand makes ligand-gated pores."),
        (
            "<h4>Aims</h4>It binds <i>JUN</i>.<h4>Results</h4><p>It goes</p>",
            "Aims\n\nIt binds JUN.\n\nResults\n\nIt goes",
        ),
        (
            "<jats:p>Ca<sup>2+</sup> and IP<SUB>3</SUB><!-- x --><br/>It goes</jats:p>",
            "Ca2+ and IP3\nIt goes",
        ),
        ("&lt;i&gt;JUN&lt;/i&gt; &amp; TGF-&beta;&nbsp;(P &amp;lt; 1)", "JUN & TGF-β (P < 1)"),
        (
            "It binds.<sup>3,4</sup> JUN does,¹² too.⁵⁻⁷ FOS does not.",
            "It binds. JUN does, too. FOS does not.",
        ),
        ("MDM2<sup>12</sup> and <i>JUN</i>³ bind", "MDM2 12 and JUN 3 bind"),
        ("Ser<sup>473</sup>, <sup>32</sup>P, 5 cm² and Mg²⁺", "Ser473, 32P, 5 cm2 and Mg2+"),
        ("Sjo\u0308gren", "Sjögren"),
        (
            "It doesn't, didn’t, isn&#39;t, won't and can't.",
            "It does not, did not, is not, will not and cannot.",
        ),
    ],
)
def test_text_reads_as_its_plain_twin(text, plain):
    assert words(text) == words(plain)
    assert split_words(text) == split_words(plain)


@pytest.mark.parametrize(
    "text",
    ["p < 0.05 and n > 3", "if a <b and c> d", "Cav1<tm1Mls> mice", "R&D; A&notB;", "the 5'T and Crohn's"],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert "".join(words(text)).replace(" ", "") == text.replace(" ", "")


def test_offsets_index_the_text_as_given():
    text = "<i>TGF</i>-&#946; wasn't phos\xadpho-\nrylated\u200b."
    assert quotes(text) == ["TGF", "-", "&#946;", "was", "n't", "phos\xadpho-\nrylated", "."]


def test_a_given_entity_keeps_its_span_and_loses_its_markup():
    doc = document("[T1 Protein <i>IL</i>-\n1&beta;] binds")
    (sentence,) = split_sentences(doc)
    assert (sentence.words, sentence.spans[0]) == (("IL-1beta", "binds"), doc.entities[0].spans[0])
