"""The English words that the rules for lines, sentences and tense look for."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau "
    "upsilon phi chi psi omega"
)
# Neither a sentence nor a heading ends in one of these.
FUNCTION_WORDS = word_set(
    "a an the its their our of in on at to by for from with without into via against between among through "
    "during after upon as than and or nor but that which whose whether whereas while when because although "
    "is are was were has have had"
)
# Before a verb, these say when it happens, if at all. "ll" and "d" are what is left of "we'll" and "we'd".
AUXILIARIES = word_set(
    "will would shall should can could may might must ll d to not is are am was were be been being "
    "has have had do does did"
)
# With a capital, these words start a sentence, and are no part of a name.
_OPENERS = (FUNCTION_WORDS - {"a"}) | word_set(
    "this these those we it they he she there here however thus therefore hence moreover furthermore further "
    "also additionally finally together taken overall conversely similarly interestingly importantly notably "
    "recently previously since if despite using based given all both each most many some several such one two"
)
OPENER = re.compile(rf"(?:{'|'.join(sorted(map(str.capitalize, _OPENERS)))})[,\s]|[A-Z]{{6,20}}:")
# Names such as "p53", "mRNA", "c-fos" and "beta-catenin" keep their small letter at the start of a sentence.
SMALL_WORD = re.compile(rf"(?!(?:[a-z]|{GREEK.replace(' ', '|')})-)[a-zà-ÿ]+\b")
