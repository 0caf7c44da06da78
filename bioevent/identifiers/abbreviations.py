"""The abbreviations that a text defines, as in "tumor necrosis factor (TNF)".

Letters are matched from right to left, after Schwartz and Hearst (2003).
"""

import re

from bioevent.identifiers.spelling import key, words
from bioevent.text.english import FUNCTION_WORDS

MAX_SHORT_FORM = 12
MAX_LONG_FORM = 150
# Brackets, up to any comma or semicolon in them: "(TNF; also called cachectin)". "poly(A)" has no space.
_BRACKETS = re.compile(rf" [(\[] ?([^()\[\],;]{{2,{MAX_LONG_FORM}}}+)(?:[)\]]|[,;] )")
_SHORT_FORM = re.compile(rf"(?=.*[A-Z]|[a-z]+-?[0-9])(?=.{{2,{MAX_SHORT_FORM}}}$)\w[\w/'+.-]*(?: [\w-]+)?")
_ASIDE = re.compile(r" \([^()]*\)")
# A long form does not reach back past the end of a clause, or an open bracket.
_BOUNDARY = re.compile(r"[.;:!?] |[(\[](?![^()\[\]]*[)\]])")
_WORD = re.compile(r"[a-z]+|[0-9]+")
_NUMBER = re.compile(r"[0-9]+")
_SPELT_OUT = re.compile(r"[a-z]{4}")


def find_abbreviations(text: str) -> dict[str, str]:
    """From each short form to its first long form, in a text whose words are set apart by single spaces."""
    found: dict[str, str] = {}
    for match in _BRACKETS.finditer(text):
        inside = match[1].rstrip()
        before = text[max(match.start() - MAX_LONG_FORM, 0) : match.start()]
        word = before.rpartition(" ")[2]
        if _SHORT_FORM.fullmatch(inside) and (long := _long_form(inside, _last_clause(before))):
            found.setdefault(*_singular(inside, long))
        # The other way round: "TNF (tumor necrosis factor)".
        elif _SHORT_FORM.fullmatch(word) and _SPELT_OUT.search(inside) and _long_form(word, inside) == inside:
            found.setdefault(*_singular(word, inside))
    return found


def is_acronym(short: str, long: str) -> bool:
    """Whether `short` abbreviates all of `long`, with a letter from each word and the same numbers."""
    if not _SPELT_OUT.search(long) or _NUMBER.findall(short) != _NUMBER.findall(long):
        return False
    letters = iter(key(short))
    return _long_form(short, long) == long and all(word[0] in letters for word in words(long))


def _last_clause(text: str) -> str:
    return _BOUNDARY.split(_ASIDE.sub("", text))[-1]


def _singular(short: str, long: str) -> tuple[str, str]:
    """A text that defines "APCs" has defined "APC"."""
    is_plural = short.endswith("s") and long.endswith("s") and not short[-2].islower()
    return (short[:-1], long[:-1]) if is_plural else (short, long)


def _long_form(short: str, before: str) -> str | None:
    """The end of `before` that `short` abbreviates: it has its characters in order, and starts as it does."""
    letters = [character for character in short.lower() if character.isalnum()]
    if not letters:
        return None
    window = " ".join(before.split()[-min(len(letters) + 5, 2 * len(letters)) :])
    lower = window.lower()
    position = len(lower)
    for letter in reversed(letters[1:]):
        if (position := lower.rfind(letter, 0, position)) < 0:
            return None
    # It starts with a whole word, hyphens included.
    found = [
        window[max(window.rfind(mark, 0, word.start()) for mark in " /'\"") + 1 :]
        for word in _WORD.finditer(lower)
        if word.start() < position and word[0][0] == letters[0] and word[0] not in FUNCTION_WORDS
    ]
    if not found:
        return None
    # The shortest, unless a longer one has a letter for each word: PP2A is not just "phosphatase 2A".
    long = next((long for long in found[:-1] if _has_initials(short, long)), found[-1])
    return long if len(long) > len(short) and short not in long.split() else None


def _has_initials(short: str, long: str) -> bool:
    letters = iter(short.lower())
    return all(word[0] in letters for word in long.lower().split())
