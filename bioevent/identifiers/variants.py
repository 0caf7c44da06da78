"""Other forms of a mention that stand for the same gene: without "phospho-", "human", "V600E" and so on."""

import re

from bioevent.identifiers.spelling import ROMAN

# No real mention has more, and a made-up one could have very many.
MAX_VARIANTS = 32

_SPECIES = "human|mouse|murine|rat|bovine|porcine|canine|rabbit|chicken|mammalian|zebrafish|xenopus|hsa|mmu"
_STATES = (
    "wild[- ]?type|wt|mutant|mutated|recombinant|endogenous|exogenous|soluble|full[- ]length|total|active|"
    "activated|cleaved|mature|phospho|phosphorylated|acetylated|ubiquitinated|dominant[- ]negative|pro|prepro"
)
_NOUNS = (
    "protein|gene|m?rna|cdna|s[hi]rna|transcript|promoter|locus|allele|mutant|variant|isoform|subunit|"
    "molecule|antigen|enzyme|(?:proto-?)?oncogene|oncoprotein"
)
_TAGS = "e?gfp|yfp|cfp|mcherry|gst|flag|ha|his6?|v5"
_RESIDUE = "(?:[AC-IK-NP-TVWY]|Ala|Arg|As[np]|Cys|Gl[nuy]|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|T[hy]r|Trp|Val)"
_ALLELE = "(?:[+-]|fl|flox|f)"

# What to replace, and by what. Whole words come first, since they are the safer to take off.
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"(?i)[ -](?:(?:{_NOUNS})s?|complex|wt|mut|null|deficient|knockout|ko)$", ""),
        (rf"(?i)^(?:{_SPECIES}|{_STATES}|the|protein|gene|(?:proto-?)?oncogene|tumou?r suppressor)[ -]", ""),
        (rf"(?i)^(?:{_TAGS})-(?:tagged )?|-(?:{_TAGS})$", ""),
        # "interleukin (IL)-6" holds two names.
        (r" \([^()]+\)", ""),
        (r"^[^()]+ \(([^()]+)\)", r"\1"),
        # Genotypes, such as "Trp53-/-" and "Pten(fl/fl)", and markers, such as "CD4+".
        (rf"(?: ?\(?{_ALLELE} ?/ ?{_ALLELE}\)?|\+|\(\+\)|(?<=\w\w\w)(?:WT|KO))$", ""),
        # Mutations and sites: "BRAFV600E", "Akt(Ser473)" and "p53-S15".
        (rf"(?<=\w\w\w)[ (-]*(?:p\.)?{_RESIDUE}[0-9]{{2,4}}{_RESIDUE}\)?$", ""),
        (r"(?<=\w\w)[ (-]+p?(?:Ser|Thr|Tyr|[STY])-?[0-9]{2,4}\)?$", ""),
        # "p" is phosphorylated, "c" cellular, "s" soluble, "r" recombinant and "dn" dominant negative.
        # "si", "sh" and "sg" are RNAs against the gene, and "h" and "m" are species.
        (r"^(?:[pP]|c|h|m|r|rh|si|sh|sg|siRNA|shRNA)-(?=[A-Za-z]\w)", ""),
        (r"^(?:p|h|m|r|s|rh|rm|hu|hum|si|sh|sg|wt|mut|dn|pro|phospho)(?=[A-Z](?:\w\w|[A-Z])|p[0-9]{2})", ""),
        (r"^(?i:(?:pre)?pro|phospho)(?=[a-z]{4,}[ -]?[0-9]+$)", ""),
        # Symbols write "VEGF receptor 2" as "VEGFR2", "Fas ligand" as "FasL" and "beta-NGF" as "NGF beta".
        (r"^(\w*[A-Z][\w-]*?(?: alpha| beta| gamma)?)[ -]receptor(?: type)?\b", r"\1R"),
        (r"^(\w*[A-Z]\w*)[ -]ligand$", r"\1L"),
        (r"^(alpha|beta|gamma|delta)[ -]?([A-Z]\w+)$", r"\2 \1"),
        # Both strands of a microRNA come from one gene.
        (r"(?i)^(?:miR|miRNA|microRNA)[ -]?([0-9]+[a-z]?(?:-[0-9])?)(?:-[35]p)?$", r"MIR\1"),
        (r"(?i)^let-?(7[a-z])(?:-[35]p)?$", r"MIRLET\1"),
    )
]
# As in "CA VII" and "TGF-betaRII".
_NUMERAL = re.compile(r"(?<=[a-z R-])[IVX]+$")


def variants(name: str) -> list[str]:
    """The name itself, and then the forms that are fewest changes away from it."""
    found = [name]
    for variant in found:
        forms = [pattern.sub(replacement, variant, 1) for pattern, replacement in _RULES]
        forms.append(_NUMERAL.sub(lambda numeral: ROMAN.get(numeral[0].lower(), numeral[0]), variant))
        found += [form for form in dict.fromkeys(forms) if len(form) > 1 and form not in found]
        del found[MAX_VARIANTS:]
    return found
