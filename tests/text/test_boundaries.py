import pytest
from markup import document

from bioevent.annotation.document import Document
from bioevent.text.tokens import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        # Abbreviations.
        "It rose in S. Typhimurium and in live S. Enteritidis.",
        "Growth Of E. Coli In Milk",
        "It was a gift from J. R. Smith and P. Jones.",
        "It rose in clone no. 7 (cat. no. K0319; Tab. 3; Suppl. Fig. S2).",
        "It rose after i.v. TNF, after i.p. Salmonella injection and with intranasal (i.n.) LPS.",
        "It rose in wheat cv. Bobwhite and Nostoc sp. PCC 7120.",
        "It is made by Acme Co. Ltd. (Oslo) for the U.S. Navy.",
        "One kinase, e. g. JNK, binds ca. 40 sites, as Roe et al. (1999) saw.",
        "It binds protein A.| Mutants do not.",
        "It binds cyclins A and B.| Expression then falls.",
        "It needs vitamin D.| The rest do not.",
        "It was given i.p.| Mice were then bled.",
        "It was seen by Roe et al.| We saw it too.",
        "It binds HLA-DR.| CD4 does not.",
        "It was found in a cat.| Dogs lack it.",
        # Names with a small letter.
        "It binds.| β-catenin does not.| c-Jun does.| miR-21 does.",
        # Citations.
        "It binds MDM2.4,5| AKT1 is made in T cells.6| JUN is not.7",
        "It binds MDM2.14| AKT1 is made in T cells.15",
        "It binds IL-6.3-5| AKT1 does not.",
        "It binds MDM2.4| However, AKT1 does not.",
        "It binds.[3-5]| AKT1 does not.[6],[8]| JUN does.(12)| FOS does. [2, 9]| MYC does.",
        "It binds (weakly).12, 13| AKT1 does not.",
        "Two things follow.| (1) It binds.| (2) It goes.",
        "It rose in RAW264.7 Cells, DO11.10 T cells and E13.5 DRGs by 0.5-1 M at pH7.4, 150 mM salt.",
        "It binds CD40.(Roe et al., 2020; Doe 2021a)| STAT6 does not.",
        # Lost spaces.
        "It binds CD40.|RESULTS:CD86 rose.|MAIN FINDINGS: None.",
        "It binds the receptor.|Mutants lack AKT1.|The virus Ad.Null is inert.",
        # Lines.
        "Results\n|AKT1 binds.",
        "AKT1 and MDM2 in the growth of cultured human cells\n|" + "JUN binds to it, and " * 9 + "so on.",
        "AKT1 binds MDM2\r|JUN binds FOS.",
        "Drugs:\n|Aspirin 100 mg\n|Metformin 500 mg\n|- insulin\n|- heparin",
        "AKT1 raises the phosphorylation of MDM2 in resting B cells\n"
        "|JUN lowers the expression of FOS in resting T cells",
        "It fell (17 vs.\n|Platelets were counted.\n|mice were bled.",
        "It grew in E.\ncoli and binds to\nMDM2.",
    ],
)
def test_sentences_end_at_the_bars(marked):
    text = marked.replace("|", "")
    found = [text[slice(*sentence.span)] for sentence in split_sentences(Document("doc", text))]
    assert found == [sentence.strip() for sentence in marked.split("|")]


def test_a_given_name_shows_that_the_number_after_it_is_a_citation():
    assert len(split_sentences(document("It binds [T1 Protein MDM2].4 AKT1 does not."))) == 2
    assert len(split_sentences(document("It binds [T1 Protein Kv1.4] AKT1 complexes."))) == 1


def test_given_names_start_the_items_of_a_list():
    items = [
        "[T1 Protein insulin] 20 units at night",
        "[T2 Protein leptin] 5 mg twice daily",
        "[T3 Protein renin]",
    ]
    assert len(split_sentences(document("\n".join(items)))) == 3
