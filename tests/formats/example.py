"""One small document with a line break, a Greek letter and an emoji ahead of its annotations."""

TEXT = "TNF-α 🧬 study\nPhosphorylation of TRAF2 inhibits CD40.\n"
A1 = "T1\tProtein 0 5\tTNF-α\nT2\tProtein 33 38\tTRAF2\nT3\tProtein 48 52\tCD40\n"
A2 = (
    "T4\tPhosphorylation 14 29\tPhosphorylation\n"
    "T5\tNegative_regulation 39 47\tinhibits\n"
    "E1\tPhosphorylation:T4 Theme:T2\n"
    "E2\tNegative_regulation:T5 Theme:T3 Cause:E1\n"
    "M1\tSpeculation E2\n"
)
STANDOFF = {"d.txt": TEXT, "d.a1": A1, "d.a2": A2}
BRAT = {"d.txt": TEXT, "d.ann": A1 + A2}


def given_ids(document):
    return [annotation.id for annotation in document.annotations if annotation.given]
