import pytest
from hypothesis import given
from hypothesis import strategies as st
from markup import document

from bioevent.annotation.document import Document, Mention, Span
from bioevent.limits import MAX_SENTENCE_TOKENS
from bioevent.text.tokens import split_sentences, split_words


def sentences(marked):
    return ["|".join(sentence.words) for sentence in split_sentences(document(marked))]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[T1 Protein IL-2]-induced up-regulation", ["IL-2|-|induced|up|-|regulation"]),
        ("It binds. p53 does not.", ["It|binds|.", "p53|does|not|."]),
        ("It binds. [T1 Protein tat] does not.", ["It|binds|.", "tat|does|not|."]),
        ("See Fig. 2 for E. coli.", ["See|Fig|.|2|for|E|.|coli|."]),
        ("In [T1 Protein St. John. Kinase] cells", ["In|St. John. Kinase|cells"]),
        ("A title\nThe text, wrapped\nin the middle.", ["A|title", "The|text|,|wrapped|in|the|middle|."]),
        ("(It binds.) Then 0.5 ml", ["(|It|binds|.|)", "Then|0|.|5|ml"]),
        ("\ufeffTNF-α\r\n\r\nbinds 🙂", ["TNF|-|alpha", "binds|🙂"]),
        (" \n", []),
    ],
)
def test_splitting(marked, expected):
    assert sentences(marked) == expected


def test_a_table_is_split_and_nothing_dropped():
    lengths = [len(sentence) for sentence in split_sentences(Document("table", "1 " * 1000))]
    assert sum(lengths) == 1000
    assert max(lengths) <= MAX_SENTENCE_TOKENS


@given(st.text("aB1 .-\nα", min_size=1, max_size=40), st.data())
def test_no_boundary_falls_inside_an_entity(text, data):
    span = st.tuples(st.integers(0, len(text) - 1), st.integers(1, 9))
    spans = [
        Span(start, min(start + size, len(text))) for start, size in data.draw(st.lists(span, max_size=4))
    ]
    mentions = tuple(Mention(f"T{i}", "Protein", (span,), given=True) for i, span in enumerate(spans))
    found = split_sentences(Document("doc", text, mentions))

    placed = {mention: sentence.spans[token] for sentence in found for token, mention in sentence.entities}
    assert all(
        placed[mention].start <= mention.start and mention.end <= placed[mention].end for mention in mentions
    )
    tokens = "".join(text[start:end] for sentence in found for start, end in sentence.spans)
    assert "".join(tokens.split()) == "".join(text.split())


def test_greek_letters_and_dashes_are_read_in_ascii():
    text = "NF\u2011κB binds IκBα\u2009and 5\u00a0µM Δ32."
    (sentence,) = split_sentences(Document("a", text))
    assert sentence.words == ("NF", "-", "kappaB", "binds", "IkappaBalpha", "and", "5", "muM", "Delta32", ".")
    assert [text[start:end] for start, end in sentence.spans][:3] == ["NF", "\u2011", "κB"]
    assert split_words(text)[:5] == ["nf", "-", "kappab", "binds", "ikappabalpha"]
