import gzip

import numpy as np
import pytest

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
        ("prose.txt", b"Not vectors at all\n"),
        ("nan.txt", b"2 1\na nan\nb 1\n"),
        ("text.bin", b"2 2\nab 0.12345 0.23456\ncd 0.34567 0.45678\n"),
    ],
)
def test_a_broken_vector_file_is_named(tmp_path, name, contents):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(InputError, match=f"{name}: not a whole word2vec file"):
        WordVectors.read(tmp_path / name)


def test_too_little_text_says_what_to_change():
    with pytest.raises(BioeventError, match=r"word2vec\.min_count"):
        train_word2vec([["once"]], SETTINGS, seed=1)
