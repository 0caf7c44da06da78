"""The word vectors that a model reads. It keeps all of them, for words that training never saw."""

import gzip
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from bioevent.errors import InputError, Problem
from bioevent.text.tokens import split_words

CHUNK_ROWS = 50_000


@dataclass(eq=False)
class WordVectors:
    """`matrix` is [words, size] in half precision, with each dimension standardised."""

    words: list[str]
    matrix: np.ndarray

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, WordVectors)
            and self.words == other.words
            and np.array_equal(self.matrix, other.matrix)
        )

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @property
    def size(self) -> int:
        return self.matrix.shape[1]

    def lookup(self, tokens: Sequence[str]) -> np.ndarray:
        """[tokens, size]. An entity of several words gets their mean, and an unknown word zeros."""
        vectors = np.zeros((len(tokens), self.size), np.float16)
        for index, token in enumerate(tokens):
            if (row := self._rows.get(token.lower())) is not None:
                vectors[index] = self.matrix[row]
            elif rows := [
                self._rows[word] for word in split_words(token) if word.isalnum() and word in self._rows
            ]:
                vectors[index] = self.matrix[rows].mean(axis=0)
        return vectors

    @classmethod
    def of(cls, words: Sequence[str], matrix: np.ndarray) -> "WordVectors":
        """Keeps the words that can be tokens, and of spellings that differ in case the first (commonest)."""
        rows: dict[str, int] = {}
        for row, word in enumerate(words):
            if word and len(pieces := split_words(word)) == 1:
                rows.setdefault(pieces[0], row)
        kept = np.fromiter(rows.values(), np.int64)
        if not len(kept):
            raise ValueError("it holds no single words")
        frequent = matrix[kept[:CHUNK_ROWS]]
        mean, deviation = frequent.mean(axis=0), frequent.std(axis=0) + 1e-6
        standardised = np.empty((len(kept), matrix.shape[1]), np.float16)
        for first in range(0, len(kept), CHUNK_ROWS):  # In chunks, so as not to copy gigabytes.
            chunk = (matrix[kept[first : first + CHUNK_ROWS]] - mean) / deviation
            if not np.isfinite(chunk).all():
                raise ValueError("it holds values that are not finite")
            standardised[first : first + CHUNK_ROWS] = chunk
        return cls(list(rows), standardised)

    @classmethod
    def read(cls, path: Path) -> "WordVectors":
        """A word2vec file: binary if `.bin` or `.bin.gz`, and otherwise text."""
        if not path.is_file():
            raise InputError(Problem(path, None, "no such file", "set vectors= to a word2vec file"))
        from gensim.models import KeyedVectors

        try:
            # gensim would read the digits of a text file as if they were floats, and say nothing.
            if is_binary(path) and _starts_as_text(path):
                raise ValueError("it is text")
            # The original word2vec tool cuts long words in the middle of a character.
            keyed = KeyedVectors.load_word2vec_format(
                str(path), binary=is_binary(path), unicode_errors="replace"
            )
            return cls.of(keyed.index_to_key, keyed.vectors)
        except (ValueError, EOFError, OSError) as error:
            form = "binary" if is_binary(path) else "text"
            cause = f"not a whole word2vec file in {form} format ({str(error)[:80]})"
            raise InputError(
                Problem(path, None, cause, "name binary files .bin, and text files .txt")
            ) from error


def _starts_as_text(path: Path) -> bool:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        return bool(re.match(rb"\d+ \d+\s+\S+( [-+.\deE]+){2}", file.read(200)))


def is_binary(path: Path) -> bool:
    return path.name.removesuffix(".gz").endswith(".bin")
