"""The word vectors that a model reads. It keeps all of them, for words that training never saw."""

import gzip
import logging
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from bioevent.errors import InputError, Problem
from bioevent.formats.common.problems import Malformed, first_few
from bioevent.text.tokens import split_words

log = logging.getLogger(__name__)

CHUNK_ROWS = 50_000
_CUT_WORD_BYTES = 48
_NUMBER = re.compile(rb"[-+]?\d*\.?\d+([eE][-+]?\d+)?")
_NAMING = "name binary files .bin, and text files .txt"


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
        rows = np.array([self._rows.get(token.lower(), -1) for token in tokens], np.int64)
        vectors = self.matrix[rows]
        for index in np.flatnonzero(rows < 0).tolist():
            words = split_words(tokens[index])
            known = [self._rows[word] for word in words if word.isalnum() and word in self._rows]
            vectors[index] = self.matrix[known].mean(axis=0) if known else 0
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
        """A word2vec file: binary if `.bin` or `.bin.gz`. Any other is text, with or without a header."""
        if not path.is_file():
            raise InputError(Problem(path, None, "no such file", "set vectors= to a word2vec file"))
        try:
            return cls.of(*(_read_binary(path) if is_binary(path) else _read_text(path)))
        except (ValueError, EOFError, OSError, zlib.error) as error:
            form = "binary" if is_binary(path) else "text"
            cause = f"not a whole word2vec file in {form} format ({str(error)[:80]})"
            raise InputError(Problem(path, None, cause, _NAMING)) from error


def _read_binary(path: Path) -> tuple[list[str], np.ndarray]:
    from gensim.models import KeyedVectors

    # gensim would read the digits of a text file as if they were floats, and say nothing.
    if _starts_as_text(path):
        raise ValueError("it is text")
    # Published files have a few broken words, and nobody can save a binary file again as UTF-8.
    keyed = KeyedVectors.load_word2vec_format(str(path), binary=True, unicode_errors="replace")
    # The replacement character alone is a word that the text really had.
    if broken := [word for word in keyed.index_to_key if "\ufffd" in word and len(word) > 1]:
        log.warning("%s: left out %d word(s) that are not UTF-8: %s", path, len(broken), first_few(broken))
    return ["" if "\ufffd" in word else word for word in keyed.index_to_key], keyed.vectors


def _read_text(path: Path) -> tuple[list[str], np.ndarray]:
    """Not by gensim, which stretches a row of one number, and ignores rows past the header's count."""
    from gensim.utils import open as open_compressed

    words, numbers = [], bytearray()
    count = size = None
    with open_compressed(str(path), "rb") as file:
        for line, row in enumerate(chain.from_iterable(map(bytes.splitlines, file)), 1):
            if not (fields := row.removeprefix(BOM_UTF8).split()):
                continue
            if size is None and len(fields) == 2 and all(map(bytes.isdigit, fields)):
                count, size = map(int, fields)
                continue
            size = size or len(fields) - 1
            if len(fields) == size and row.startswith(b" "):  # Its word is a space.
                fields.insert(0, b"")
            try:
                numbers += _vector(fields, size).tobytes()
                words.append(_word(b" ".join(fields[:-size])))
            except Malformed as error:
                raise InputError(Problem(path, line, *error.args)) from None
    if not size:
        raise ValueError("it has no vectors")
    if count not in (None, len(words)):
        cause = f"its first line announces {count:,} words, and {len(words):,} follow"
        raise InputError(Problem(path, None, cause, "fetch it again, or correct that line"))
    return words, np.frombuffer(numbers, np.float32).reshape(-1, size)


def _vector(fields: list[bytes], size: int) -> np.ndarray:
    """Some of GloVe's words hold spaces, so a row may have more fields, as long as they are no numbers."""
    if not size or len(fields) <= size or (len(fields) > size + 1 and _NUMBER.fullmatch(fields[-size - 1])):
        cause = f"not a whole row: it has {len(fields) - 1} numbers, and not {size or 'a vector'}"
        raise Malformed(cause, f"fetch the file again, or correct the row; {_NAMING}")
    try:
        return np.array(fields[-size:], np.float32)
    except ValueError:
        raise Malformed(
            "not a word and its numbers", f"write it like 'kinase 0.25 -1.5'; {_NAMING}"
        ) from None


def _word(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        # The original word2vec tool cuts long words in the middle of a character.
        if error.end == len(data) >= _CUT_WORD_BYTES:
            return ""
        raise Malformed(f"not UTF-8 (byte 0x{data[error.start]:02X})", "save the file as UTF-8") from None


def _starts_as_text(path: Path) -> bool:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        return bool(re.match(rb"\d+ \d+\s+\S+( [-+.\deE]+){2}", file.read(200)))


def is_binary(path: Path) -> bool:
    return path.name.removesuffix(".gz").endswith(".bin")
