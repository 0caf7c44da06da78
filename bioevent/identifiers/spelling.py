"""Reduces a name to a key that its other spellings share: "TNF-α", "TNFalpha" and "Tnfa" are all "tnfa"."""

import re
from collections.abc import Sequence

from bioevent.text.english import FUNCTION_WORDS, word_set
from bioevent.text.tokens import respelt

_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii"
ROMAN = {numeral: str(number) for number, numeral in enumerate(_NUMERALS.split(), 1)}
_RESPELLINGS = {
    # Typists reach for the German letter.
    "ß": "beta",
    # The two are used alike, and the first would lose its "theta".
    "synthetase": "synthase",
    # Symbols write a Greek letter as a Latin one, as in PPARG and PRKCQ.
    **{letter: letter[0] for letter in ("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "kappa")},
    "theta": "q",
    # HGNC spells the American way.
    **{"tumour": "tumor", "haem": "hem", "oestr": "estr", "leukaem": "leukem", "sulph": "sulf"},
    **{"signalling": "signaling", "homologue": "homolog", "'s ": " "},
}
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "\n\0")
# "IL-1/2" is not "IL-12". The pattern starts with its rarer part, which is quicker.
_BETWEEN_DIGITS = re.compile(r"[^a-z0-9\n](?<=[0-9].)[^a-z0-9\n]*(?=[0-9])")
_WORD = re.compile(r"[a-z]+|[0-9]+")
# Names differ in these words without differing in meaning.
_FILLERS = (FUNCTION_WORDS - {"a"}) | word_set("protein gene type subunit member family chain isoform")
# Words count as one if this many letters agree, as in "peroxisome" and "peroxisomal".
_STEM = 9


def key(name: str) -> str:
    """The name without case, punctuation and spaces."""
    return keys([name])[0]


def keys(names: Sequence[str]) -> list[str]:
    """The key of each name. Treating them as one text is many times quicker."""
    text = _BETWEEN_DIGITS.sub("\0", _plain(names))
    return text.encode(errors="replace").translate(None, _PUNCTUATION).decode().split("\n")


def words(name: str) -> list[str]:
    """The words and numbers that tell a spelt-out name from others. Roman numerals become numbers."""
    return word_lists([name])[0]


def word_lists(names: Sequence[str]) -> list[list[str]]:
    return [
        [ROMAN.get(word) or word[:_STEM] for word in _WORD.findall(line) if word not in _FILLERS]
        for line in _plain(names).split("\n")
    ]


def split_labels(name_words: Sequence[str]) -> tuple[str, list[str]]:
    """A key for the words in any order, and the numbers and single letters in their own order."""
    labels = [word for word in name_words if len(word) == 1 or word.isdigit()]
    return " ".join(sorted(word for word in name_words if word not in labels)), labels


def _plain(names: Sequence[str]) -> str:
    """The names in lower case and one spelling, a line each."""
    text = "\n".join(
        [(name if name.isascii() else respelt(name)).replace("\n", " ") for name in names]
    ).lower()
    for old, new in _RESPELLINGS.items():
        text = text.replace(old, new)
    return text
