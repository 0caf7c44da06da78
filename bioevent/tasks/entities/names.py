"""Runs of words as numbers, so that millions of them can be counted and looked up in arrays.

The hash is a polynomial over the letters, modulo 2**64. Checkpoints hold its values, so it must not change.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

BASE = 0x9E3779B97F4A7C15
# Like spaces and case, these make no difference to a name: "IL-2", "IL2" and "il 2" are one.
JOINERS = ("-", "/")
NO_NAME = 0


def word_keys(words: Sequence[str]) -> np.ndarray:
    """[words]"""
    return np.array([_hash(word)[0] for word in words], np.uint64)


def name_keys(words: Sequence[str], widest: int) -> np.ndarray:
    """[words, widest] for each word, the name that starts there and has one word, two words, and so on.

    A run that starts or ends with a joiner, or passes the last word, has `NO_NAME`.
    """
    rows = [_hash("" if word in JOINERS else word) for word in words]
    hashes, shifts = np.array(rows, np.uint64).reshape(-1, 2).T
    keys = np.full((len(words), widest), NO_NAME, np.uint64)
    runs = np.zeros(len(words) + 1, np.uint64)
    for extra in range(min(widest, len(words))):
        runs = runs[:-1] * shifts[extra:] + hashes[extra:]
        keys[: len(runs), extra] = runs * ((hashes[: len(runs)] != 0) & (hashes[extra:] != 0))
    return keys


def find_rows(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The place of each key in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(keys.shape, -1)
    rows = sorted_keys.searchsorted(keys).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[rows] == keys, rows, -1)


@lru_cache(maxsize=20_000)
def _hash(word: str) -> tuple[int, int]:
    """The word's hash, and the factor that makes room for it at the end of another's."""
    value, letters = 0, word.lower()
    for letter in letters:
        value = (value + ord(letter)) * BASE % 2**64
    return value, pow(BASE, len(letters), 2**64)
