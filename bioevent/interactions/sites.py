"""Reads modified residues, however they are written, as `S473`."""

import re

_AMINO_ACIDS = {
    "A": "ala|alanine",
    "R": "arg|arginine|arginyl",
    "N": "asn|asparagine|asparaginyl",
    "D": "asp|aspartate|aspartic acid|aspartyl",
    "C": "cys|cysteine|cysteinyl",
    "Q": "gln|glutamine",
    "E": "glu|glutamate|glutamic acid",
    "G": "gly|glycine",
    "H": "his|histidine",
    "I": "ile|isoleucine",
    "L": "leu|leucine",
    "K": "lys|lysine|lysyl",
    "M": "met|methionine",
    "F": "phe|phenylalanine",
    "P": "pro|proline|prolyl",
    "S": "ser|serine|seryl",
    "T": "thr|threonine|threonyl",
    "W": "trp|tryptophan",
    "Y": "tyr|tyrosine|tyrosyl",
    "V": "val|valine",
}
_LETTERS = {name: letter for letter, names in _AMINO_ACIDS.items() for name in names.split("|")}
_NAME = "|".join(sorted(_LETTERS, key=len, reverse=True))
# Of single letters, only those of residues that are often modified: "H3", "E2" and "S6K1" are something else.
_RESIDUE = (
    rf"(?<![A-Za-z])(?<!S6)(?:(?ai:(?:phospho-?|p)?(?:{_NAME})s?\.?(?: residues?)?"
    r"(?: (?:at )?positions?| number)? ?-? ?\(? ?)|p?(?:[STYKR]|[CNP](?=-?\d\d))[-(]?)"
)
# Not a dose or a time, as in "at Ser15 and 20 min later", nor the linkage of a ubiquitin chain.
_NO_POSITION = (
    r"\)?[- ](?:[mnμµu]?[Mg]|min|h|hr|s|hours?|days?|fold|kDa|link\w+|(?:poly-?)?ubiquitin chains?)\b"
)
_POSITION = rf"[1-9]\d{{0,4}}(?:me\d?|ac)?(?![\w%]|\.\d|{_NO_POSITION}|- (?:and|or) \S+-linked)(?: ?\))?"
_AND = r"(?: ?[,/] ?(?:and |or )?| (?:and|or|and/or|&) )"
# A pattern for one or more sites: "Ser473", "serines 32 and 36", "Thr(202)/Tyr(204)".
SITE_LIST = rf"{_RESIDUE}{_POSITION}(?:{_AND}(?:(?:at |on )?{_RESIDUE}|[-(])?{_POSITION})*"

_SITE_LIST = re.compile(SITE_LIST)
_PIECE = re.compile(rf"(?ai:({_NAME}))|\b(?:p|(?<=\d))?([A-Z])(?=[-(]?\d)|(\d+)(?:me\d?)?")


def read_sites(text: str, start: int = 0, end: int | None = None) -> list[str]:
    """The sites whose number lies between the offsets. A bare "36" takes the residue of its list."""
    sites = []
    for listing in _SITE_LIST.finditer(text):
        letter = ""
        for piece in _PIECE.finditer(listing[0]):
            name, initial, position = piece.groups()
            if not position:
                letter = initial or _LETTERS[name.lower()]
            elif start <= listing.start() + piece.start() < (len(text) if end is None else end):
                sites.append(letter + position)
    return sites
