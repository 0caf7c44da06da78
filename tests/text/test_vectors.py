import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioevent.errors import BioeventError, InputError
from bioevent.settings import Word2VecSettings
from bioevent.text.vectors import WordVectors
from bioevent.text.word2vec import MAX_SENTENCE_WORDS, TextFiles, save_word2vec, train_word2vec

SETTINGS = Word2VecSettings(size=16, window=2, min_count=2, epochs=10, workers=1)
LINES = "".join(
    f"The {enzyme} binds DNA tightly.\nWe ate {fruit} for lunch today\n"
    for enzyme in ("kinase", "ligase")
    for fruit in ("pears", "plums")
    for _ in range(300)
)


@pytest.mark.parametrize("name", ["vectors.bin", "vectors.txt", "vectors.bin.gz"])
def test_words_in_like_contexts_get_like_vectors(tmp_path, name):
    (tmp_path / "text.txt.gz").write_bytes(gzip.compress(LINES.encode()))
    save_word2vec(train_word2vec(TextFiles(tmp_path / "text.txt.gz"), SETTINGS, seed=1), tmp_path / name)
    kinase, ligase, pears = (
        WordVectors.read(tmp_path / name).lookup(["Kinase", "ligase", "pears"]).astype(float)
    )
    assert np.linalg.norm(kinase - ligase) < np.linalg.norm(kinase - pears) / 2


def test_a_long_line_is_not_cut(tmp_path):
    (tmp_path / "text.txt").write_text("word " * (MAX_SENTENCE_WORDS + 5))
    assert [len(words) for words in TextFiles(tmp_path)] == [MAX_SENTENCE_WORDS, 5]


def test_records_are_read_too_and_a_bad_one_is_counted_once(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 1, "text": "One.\\nTwo"}\n{\n')
    (tmp_path / "b.pubtator").write_text("1|t|Three\n1|a|Four\n")
    text = TextFiles(tmp_path)
    assert list(text) == list(text) == [["one", "."], ["two"], ["three"], ["four"]]
    assert text.skipped == 1


def test_the_table_keeps_the_first_spelling_of_each_possible_token():
    vectors = WordVectors.of(
        ["The", "the", "NF-kB", "nf", "kb"], np.array([[1.0], [9.0], [9.0], [2.0], [6.0]])
    )
    assert vectors.words == ["the", "nf", "kb"]
    the, nf, kb, entity, unknown = vectors.lookup(["THE", "nf", "kb", "NF-kB", "zebra"])[:, 0]
    assert the < nf < kb
    assert entity == pytest.approx((nf + kb) / 2, abs=1e-3)
    assert unknown == 0


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("cut.bin", b"3 4\nword \0\0"),
        ("empty.bin", b""),
        ("empty.txt", b"\n"),
        ("nan.txt", b"2 1\na nan\nb 1\n"),
        ("text.bin", b"2 2\nab 0.12345 0.23456\ncd 0.34567 0.45678\n"),
    ],
)
def test_a_broken_vector_file_is_named(tmp_path, name, contents):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(InputError, match=f"{name}: not a whole word2vec file"):
        WordVectors.read(tmp_path / name)


ROWS = "kinase 0.5 -1 2\ncafé 1.5 1e-2 0\nligase -3 4 1\n"


def read(folder, contents, name="vectors.txt"):
    (folder / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return WordVectors.read(folder / name)


@given(
    start=st.sampled_from(["", "\ufeff"]),
    header=st.sampled_from(["", "3 3\n"]),
    space=st.sampled_from([" ", "\t", "  "]),
    ending=st.sampled_from(["\n", "\r", "\r\n", " \n", "\n\n"]),
    compressed=st.booleans(),
)
def test_text_vectors_read_alike_however_they_are_saved(
    tmp_path_factory, start, header, space, ending, compressed
):
    data = (start + (header + ROWS).strip().replace(" ", space).replace("\n", ending)).encode()
    found = read(tmp_path_factory.mktemp("v"), *((gzip.compress(data), "v.txt.gz") if compressed else [data]))
    matrix = np.array([[0.5, -1, 2], [1.5, 0.01, 0], [-3, 4, 1]], np.float32)
    assert found == WordVectors.of(["kinase", "café", "ligase"], matrix)


def test_words_that_can_be_no_token_do_not_spoil_the_file(tmp_path):
    odd = b". . . 1 2 3\n  1 2 3\n" + "α".encode() * 49 + b"\xce 1 2 3\n"
    assert read(tmp_path, ROWS.encode() + odd) == read(tmp_path, ROWS)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (f"4 3\n{ROWS}gene 0.5", "txt:5: not a whole row: it has 1 numbers, and not 3"),
        (f"{ROWS}gene 1 2\n{ROWS}", "txt:4: not a whole row"),
        (f"{ROWS}gene 1 2 3 4", "txt:4: not a whole row: it has 4 numbers"),
        (f"gene 1 2\n{ROWS}", "txt:2: not a whole row"),
        (f"4 3\n{ROWS}", "announces 4 words, and 3 follow"),
        (f"2 3\n{ROWS}", "announces 2 words, and 3 follow"),
        (ROWS.encode("cp1252"), "txt:2: not UTF-8"),
        (ROWS.replace(".", ","), "txt:1: not a word and its numbers"),
        ("Not vectors at all", "txt:1: not a word and its numbers"),
    ],
)
def test_a_broken_row_is_named(tmp_path, contents, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, contents)


def test_a_binary_file_says_which_words_it_loses(tmp_path, caplog):
    rows = (word + b" " + np.float32(i).tobytes() for i, word in enumerate([b"a", b"caf\xe9", b"b"]))
    assert read(tmp_path, b"3 1\n" + b"".join(rows), "v.bin").words == ["a", "b"]
    assert "left out 1 word(s) that are not UTF-8: caf" in caplog.text


def test_too_little_text_says_what_to_change():
    with pytest.raises(BioeventError, match=r"word2vec\.min_count"):
        train_word2vec([["once"]], SETTINGS, seed=1)
