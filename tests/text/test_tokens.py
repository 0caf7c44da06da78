import time
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import document, readable

from bioevent.annotation.document import Document, Mention, Span
from bioevent.annotation.schema import Schema
from bioevent.limits import MAX_SENTENCE_TOKENS
from bioevent.tasks.events.decoding import decode
from bioevent.tasks.events.encoding import encode
from bioevent.text.tokens import sentence_spans, split_sentences, split_words


def sentences(marked):
    return sentences_of(document(marked))


def sentences_of(doc):
    return ["|".join(sentence.words) for sentence in split_sentences(doc)]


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


PIECES = [
    *"aB1 .-\nα(\xad\u200b²\u0301",
    "<i>",
    "<p>",
    "&amp;",
    "n't",
    "won't",
    ". The ",
    "of\n",
    "cell-\nlar",
    "a b c ",
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=40).map("".join), st.data())
@settings(max_examples=400)
def test_each_entity_stands_at_one_token_whatever_the_text(text, data):
    span = st.builds(
        lambda start, size: Span(start, min(start + size, len(text))),
        st.integers(0, len(text) - 1),
        st.integers(1, 30),
    )
    pieces = data.draw(st.lists(st.lists(span, min_size=1, max_size=2), max_size=4))
    mentions = tuple(Mention(f"T{i}", "Protein", tuple(spans), given=True) for i, spans in enumerate(pieces))
    doc = Document("doc", text, mentions)
    found = split_sentences(doc)

    placed = [(mention, sentence.spans[token]) for sentence in found for token, mention in sentence.entities]
    assert sorted(mention.id for mention, _ in placed) == [mention.id for mention in mentions]
    assert all(token.start < mention.end and mention.start < token.end for mention, token in placed)
    spans = [span for sentence in found for span in sentence.spans]
    assert all(a.start < a.end <= b.start for a, b in pairwise([*spans, Span(len(text), 0)]))
    assert all(word.strip() for sentence in found for word in sentence.words)
    assert sentence_spans(doc) == [sentence.span for sentence in found]


@given(st.text("aB1 .-\nα", max_size=40))
def test_plain_text_loses_no_character(text):
    spans = [span for sentence in split_sentences(Document("doc", text)) for span in sentence.spans]
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


def with_spans(doc, **quotes):
    """Adds a given mention of each type, on the first place where the text has its quote."""
    added = (
        Mention(
            f"T{90 + i}", name, (Span(doc.text.index(quote), doc.text.index(quote) + len(quote)),), given=True
        )
        for i, (name, quote) in enumerate(quotes.items())
    )
    return replace(doc, annotations=(*doc.annotations, *added))


def places(doc):
    return [(mention.type, s.words[token]) for s in split_sentences(doc) for token, mention in s.entities]


def round_trip(doc):
    schema = Schema.learn([doc])
    return readable(decode(doc, encode(doc, split_sentences(doc), schema), schema))


def test_a_title_or_paragraph_does_not_swallow_its_text():
    plain = document(
        "Serum raises [T1 Protein MYC]\nThe cells grew in it for a week. "
        "Then [T2 Protein JUN] was [T3 Decay lost].",
        "E1 Decay:T3 Theme:T2",
    )
    title, paragraph = plain.text.split("\n")
    doc = with_spans(plain, Title=title, Paragraph=paragraph)
    assert [s.words for s in split_sentences(doc)] == [s.words for s in split_sentences(plain)]
    assert places(doc) == [("Protein", "MYC"), ("Title", "MYC"), ("Protein", "JUN"), ("Paragraph", ".")]
    assert round_trip(doc) == readable(plain)


@pytest.mark.parametrize(
    "passage", ["Tumours grow in mice.", "It grew. Then it shrank for a week or so.", "word " * 30 + "ends"]
)
def test_a_passage_needs_no_entity_inside(passage):
    plain = Document("doc", f"{passage}\n\nMore text.")
    assert sentences_of(with_spans(plain, Passage=passage)) == sentences_of(plain)


def test_a_trigger_is_found_inside_an_entity_that_holds_its_argument():
    plain = document("We kept [T1 Protein SOX2]-[T2 Loss deficient] cells (ES).", "E1 Loss:T2 Theme:T1")
    doc = with_spans(plain, Cell="SOX2-deficient cells (ES)")
    assert places(doc) == [("Protein", "SOX2"), ("Cell", "ES")]
    assert round_trip(doc) == ["Loss(deficient, Theme=SOX2)"]


def test_a_trigger_inside_any_other_entity_widens_to_it():
    plain = document("[T1 Protein MYC] marks [T2 Growth dividing] cells.", "E1 Growth:T2 Cause:T1")
    assert round_trip(with_spans(plain, Cell="dividing cells")) == ["Growth(dividing cells, Cause=MYC)"]


def test_entities_that_share_a_piece_stay_whole():
    both = [(Span(0, 4),), (Span(0, 3), Span(10, 11))]
    doc = Document(
        "doc", "IL-2 and -4", tuple(Mention(f"T{i}", "Protein", s, given=True) for i, s in enumerate(both))
    )
    assert places(doc) == [("Protein", "IL-2"), ("Protein", "4")]


def test_spans_alone_follow_the_cuts_of_a_table():
    doc = Document("table", "It follows. " + "1 " * 1000)
    assert sentence_spans(doc) == [sentence.span for sentence in split_sentences(doc)]


@pytest.mark.parametrize(
    "unit",
    [
        "<",
        ".",
        "a",
        " ",
        "\n",
        "&",
        "1",
        "²",
        "\xad",
        "\u0301",
        ".1,",
        "a-\n",
        "<a b=",
        "<!--",
        "A. ",
        "<sup>1",
        "[1]",
    ],
)
@pytest.mark.parametrize("start", ["", "It ends.<a "])
@pytest.mark.slow
def test_time_grows_in_step_with_hostile_text(start, unit):
    """A quadratic pattern would take minutes."""
    began = time.process_time()
    split_sentences(Document("doc", start + unit * (100_000 // len(unit))))
    assert time.process_time() - began < 5


def test_greek_letters_and_dashes_are_read_in_ascii():
    text = "NF\u2011κB binds IκBα\u2009and 5\u00a0µM Δ32."
    (sentence,) = split_sentences(Document("a", text))
    assert sentence.words == ("NF", "-", "kappaB", "binds", "IkappaBalpha", "and", "5", "muM", "Delta32", ".")
    assert [text[start:end] for start, end in sentence.spans][:3] == ["NF", "\u2011", "κB"]
    assert split_words(text)[:5] == ["nf", "-", "kappab", "binds", "ikappabalpha"]
