"""Finds where sentences start, in prose whose wrapped lines are already joined."""

import re
from collections.abc import Container

from bioevent.text.english import FUNCTION_WORDS, OPENER, SMALL_WORD, word_set

LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
NUMBERS = r"[1-9]\d{0,2}(?:[,;–-] ?\d{1,3}){0,20}"
AUTHORS = r"\([A-Z][^()]{2,100} (?:19|20)\d\d[a-z]?\)"
# Of a section of an abstract, as in "RESULTS:".
LABEL = r"[A-Z]{4}[A-Z /&]{0,30}:"
# A stop with its closing brackets and citation, or a line end; and then the gap before the next word.
CANDIDATE = re.compile(
    rf"[.!?{LINE_ENDS}](?:(?<=[{LINE_ENDS}])|(?P<closers>[)\]\"'”’]{{1,3}})?"
    rf"(?:(?P<numbers>{NUMBERS})|(?:[\[(]{NUMBERS}[\])][,–-]?){{1,9}}| \[{NUMBERS}](?=\s[A-Z])|{AUTHORS})?"
    rf"(?=\s|[A-Z][a-z]|{LABEL}))(?P<gap>\s*)"
)
# No abbreviation is so long, or ends so.
ORDINARY_END = re.compile(r"(?<=\w{7})|(?<=[\d)])|(?<=[a-z]{4}[se])")
LINE_END = re.compile(rf"\r\n|[{LINE_ENDS}]")
WORD = re.compile(r"[\w.]*")
PLAIN_CITATION = re.compile(rf"\.(?<=[a-z]{{4}}\.){NUMBERS}(?:\s+[A-Z]|\s*$)")
CAPITALISED = re.compile(r"[A-Z][a-z]+\b(?!-)")
ENDS_IN_NAME = re.compile(r"(?:[A-Za-z]{2}\w*|[A-Za-z][-‐]\w+|p\d\d)(?<!pH\d)$")
NUMBER_OR_CODE = re.compile(r"[#\d]|[A-Z]{1,3}-?\d|Nos?\b")

# These never end a sentence.
LEADING_ABBREVIATIONS = word_set(
    "e.g E.g eg i.e I.e ie cf Cf vs Vs viz a.k.a approx Approx incl Dr Drs Prof Mr Mrs St cv pv bv var subsp "
    "ssp Fig Figs fig figs FIG FIGS Tab Tabs Tbl Eq Eqs eq eqs Eqn Ref Refs ref refs Suppl suppl Supp supp"
)
# These end one only before a word such as "The".
ABBREVIATIONS = word_set(
    "al sp spp nov str no No nos Nos ca resp conc aq wt mol Inc Co Corp Ltd Jr Univ Dept Natl Acad Proc Sci "
    "Biol Chem Mol"
)
# These are also ordinary words, unless a number follows.
NUMBER_ABBREVIATIONS = word_set(
    "cat Cat vol Vol p pp tab chr Chr ch Ch exp Exp Expt sect Sect Sec ver v Ca acc Acc nr Nr pos av avg "
    "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec"
)
DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]")
SPACED_LATIN = re.compile(r"\b(?:e\. g|i\. e)\.")
AFTER_INITIAL = re.compile(r"[A-Za-z][a-z]+\b(?!-)|[A-Z]\.")
# Serovars take a capital, and so do species in a title.
SPECIES = re.compile(
    r"(?:Typhi|Paratyphi|Enteritidis|Choleraesuis|Gallinarum|Pullorum|Infantis|Dublin|Newport|Heidelberg|Coli"
    r"|Aureus|Elegans|Cerevisiae|Pombe|Pylori|Albicans|Aeruginosa|Subtilis|Difficile|Falciparum|Thaliana)"
)


def find_starts(text: str, name_starts: Container[int], name_ends: Container[int]) -> list[int]:
    """The offset of each sentence that follows another. The edges of given entities settle doubtful cases."""
    cites = bool(PLAIN_CITATION.search(text))
    return [
        match.end()
        for match in CANDIDATE.finditer(text)
        if match.end() < len(text)
        and _ends_sentence(text, match, match.end() in name_starts, match.start() in name_ends, cites)
    ]


def _ends_sentence(text: str, match: re.Match[str], before_name: bool, after_name: bool, cites: bool) -> bool:
    stop, start = match.span()
    if match[0] == ". " and text[start].isupper() and ORDINARY_END.match(text, stop):
        return True  # The usual case, decided early for speed.
    line_ends = len(LINE_END.findall(match[0]))
    if line_ends > 1 or "\u2029" in match[0]:
        return True
    may_open = before_name or not (text[start] in ".,;:)]" or SMALL_WORD.match(text, start))
    if text[stop] in LINE_ENDS:
        return may_open
    word = _word_before(text, stop)
    if line_ends:  # With a sentence on each line, even an abbreviation may end one.
        return text[start].isupper() or not _is_abbreviation(text, word, match)
    if not may_open or (word in LEADING_ABBREVIATIONS and not match["closers"]):
        return False
    if not match["gap"]:  # A lost space, as in "cells.Next", or a name such as "Ad.Null".
        is_plain = len(word) > 3 and word.isalpha() and word.islower() and CAPITALISED.match(text, start)
        is_label = re.match(LABEL, text[start : start + 35])
        return bool(is_plain or is_label or (len(word) != 1 and OPENER.match(text, start)))
    is_decimal = match["numbers"] and not (after_name or _is_citation(text, word, match, cites))
    if is_decimal or (text[stop] == "." and _is_abbreviation(text, word, match)):
        return bool(OPENER.match(text, start))
    return True


def _word_before(text: str, end: int) -> str:
    """With any dots inside it."""
    backwards = WORD.match(text[max(end - 30, 0) : end][::-1])
    return backwards[0][::-1] if backwards else ""


def _is_citation(text: str, word: str, match: re.Match[str], cites: bool) -> bool:
    """The numbers in "cells.4" and "CD40.12,13" are, and those in "0.5", "E13.5" and "RAW264.7" are not.

    "CD40.12" looks like the name "DO11.10", so it counts only in a text that `cites` this way elsewhere.
    """
    stop, numbers = match.start(), match["numbers"]
    if not word or match["closers"]:
        return bool(word) or text[stop - 1 : stop] in (")", "]", "%", "+")
    if len(word) > 3 and word.isalpha() and word[1:].islower():
        return True
    is_name = ENDS_IN_NAME.search(text, max(stop - 12, 0), stop) and text[match.end()].isalpha()
    return bool(is_name) and (cites or (not numbers.isdigit() and " " not in numbers))


def _is_abbreviation(text: str, word: str, match: re.Match[str]) -> bool:
    start, end = match.start() - len(word), match.end()
    if word in ABBREVIATIONS or word in LEADING_ABBREVIATIONS:
        return True
    if word in NUMBER_ABBREVIATIONS:
        return bool(match["numbers"] or NUMBER_OR_CODE.match(text, end))
    if len(word) == 1 and word.isalpha():
        return _is_initial(text, start, end)
    if DOTTED.fullmatch(word):
        # "Mice" starts a sentence after "given i.p." or "mean ± S.D.", but not "Food" after "the U.S.".
        is_initials = word.isupper() and not word.startswith(("S.D", "S.E", "N.S"))
        return is_initials or _expects_noun(text, start) or not CAPITALISED.match(text, end)
    return word == "etc" and bool(match["closers"])


def _is_initial(text: str, start: int, end: int) -> bool:
    """Tells "with S. Typhimurium" and "from J. Smith" from the letter that ends "binds protein A."."""
    if SPECIES.match(text, end) or SPACED_LATIN.search(text, max(start - 3, 0), start + 5):
        return True
    return text[start].isupper() and bool(AFTER_INITIAL.match(text, end)) and _expects_noun(text, start)


def _expects_noun(text: str, start: int) -> bool:
    """Whether the words before `start` leave a phrase open. The "and" of "cyclins A and B" does not."""
    *_, earlier, last = ["", ".", *text[max(start - 30, 0) : start].split()]
    if last[-1] == "," or last in ("and", "or"):
        return len((last if last[-1] == "," else earlier).rstrip(",")) > 1
    return last.lower() in FUNCTION_WORDS or last[-1] in ".;:(["
