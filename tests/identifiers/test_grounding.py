import re
import time
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bioevent
from bioevent.annotation.document import Document, Mention, Normalization, Span
from bioevent.identifiers.grounding import identify
from bioevent.identifiers.lexicon import load_lexicon


def marked(text, type="Protein"):
    """A document whose mentions are in braces, as in "{p53}", or with references, as in "{p53=7157}"."""
    plain, annotations = "", []
    for number, piece in enumerate(re.split(r"\{(.*?)\}", text, flags=re.DOTALL)):
        name, *references = piece.split("=") if number % 2 else [piece]
        if number % 2:
            id = f"T{number}"
            annotations.append(Mention(id, type, (Span(len(plain), len(plain) + len(name)),), given=True))
            annotations += [Normalization(f"N{id}{r}", "Reference", id, r, "") for r in references]
        plain += name
    return Document("paper", plain, tuple(annotations))


def symbols(text, lexicon):
    """Each mention's symbol, or its identifier if it has no symbol, or "-"."""
    document = marked(text)
    found = identify(document, lexicon)
    return " ".join(lexicon.symbol(found.get(id, "")) or found.get(id, "-") for id in document.mentions)


NAMES = {
    "TP53": "p53|TP53|Tp53|tumor protein p53|Tumour Protein P53|p53 protein|the human TP53 gene|mutant p53|"
    "wild-type p53|p-p53|phospho-p53 (Ser15)|p53-S15|sip53|shTP53|si-TP53|hTP53|GFP-p53|p53-/-|TP53(fl/fl)|"
    "p53-deficient|p53R175H|<i>TP53</i>|TP\u00ad53|ＴＰ５３|Li-Fraumeni antigen",
    "TNF": "TNF-α|TNFα|TNF‐alpha|TNF alpha|Tnfa|rhTNF-α|tumor necrosis factor-α|tumor necrosis\nfactor|"
    "tumor necrosis factor (TNF)-α",
    "BRAF": "B-Raf|BRAFV600E|BRAF V600E|BRAF(V600E)|BRAF p.Val600Glu",
    "ERK": "ERK|Erk|ERK1/2|p-ERK1/2|pERK1/2|ERKs|ERK family|extracellular signal-regulated kinases",
    "MAPK1": "ERK2|Erk-2|mitogen activated protein kinase-1",
    "IL6R": "IL-6 receptor|sIL-6R|interleukin (IL)-6 receptor|receptor for interleukin 6",
    "COL2A1": "type II collagen α1|collagen 2 alpha 1",
    "CA7": "CA VII|carbonic anhydrase VII",
    "CDK1": "CDC2|cdc2",
    "CDKN1C": "p57Kip2|p57(KIP2)|p57/KIP2",
    "CNR1": "CB1 receptor",
    "ODC1": "ornithine decarboxylase",
    "TYMS": "thymidylate synthase",
    "ATP2A2": "SERCA2a",
    "PRKCZ": "PKCζ|PKC-zeta",
    "MIR21": "miR-21|hsa-miR-21-5p|miRNA21|microRNA-21",
    "RHOA": "Rho",
    "RHO": "RHO",
    "CAMP": "CAMP",
    "BCL2": "Bcl2α",
    # Ambiguous.
    "-": "CD25|KIP2|GR|TS|claudin|"
    # Something else.
    "cAMP|IL-1/2|Bcl-2 family|anti-p53|p53 inhibitor|TNF receptor|SERCA2R|p53/BRAF|protein|kinase|"
    "solute carrier family 1 member 2|Xyzzy| |白",
}


@pytest.mark.parametrize(
    ("name", "symbol"), [(name, symbol) for symbol, names in NAMES.items() for name in names.split("|")]
)
def test_a_name_alone(lexicon, name, symbol):
    assert symbols(f"We studied {{{name}}} here.", lexicon) == symbol


def test_identifiers_by_mention(lexicon):
    assert identify(marked("{p53}, {Xyzzy} and {ERK}"), lexicon) == {"T1": "HGNC:11998", "T5": "FPLX:ERK"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # The long form is another gene, or no gene.
        ("{AR} rose. Amphiregulin ({AR}) and {p-AR} fell.", "AREG AREG AREG"),
        ("The androgen receptor ({AR}) rose.", "AR"),
        ("{Aldose reductase} ({AR}) rose.", "- -"),
        ("A chloramphenicol acetyltransferase ({CAT}) assay of {CAT} protein", "- -"),
        ("{CAT} (chloramphenicol acetyltransferase) rose.", "-"),
        ("<i>chloramphenicol</i> acetyltransferase\n({CAT}) rose.", "-"),
        ("In antigen-presenting cells (APCs), {APC} rose.", "-"),
        ("In {Turner syndrome} ({TS})", "- -"),
        ("{Anaphase-promoting complex} ({APC})", "- -"),
        ("The capillary transit (CaT) of {CaT} and {CAT}", "- CAT"),
        ("{Nuclear factor-κB} ({NF-κB})", "NFkappaB NFkappaB"),
        ("The adenomatous polyposis coli ({APC}) gene", "APC"),
        ("A chloramphenicol acetyltransferase ({CAT}) gene", "-"),
        ("Catalase ({CAT}) rose.", "CAT"),
        # The lexicon lacks one of the forms.
        ("{Ornithine decarboxylase} ({OrnDC}) rose, and {hOrnDC} fell.", "ODC1 ODC1 ODC1"),
        ("{Cyclooxygenase-2} ({COX-2}) rose.", "PTGS2 PTGS2"),
        ("{Adenomatous polyposis coli} ({APC}) rose.", "APC APC"),
        ("In multiple endocrine neoplasia type 1 (MEN1), {MEN1} is lost.", "MEN1"),
        ("Claudin (CL) such as {CL-2}", "CLDN2"),
        # The long form decides between genes.
        ("The {glucocorticoid receptor} ({GR}) and {GRα}", "NR3C1 NR3C1 NR3C1"),
        ("Glutathione reductase ({GR}) rose.", "GSR"),
        ("Thymidylate synthase ({TS}) rose.", "TYMS"),
    ],
)
def test_defined_abbreviations(lexicon, text, expected):
    assert symbols(text, lexicon) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{CD25} is made from {IL2RA}.", "IL2RA IL2RA"),
        ("{CD25}, {IL2RA} and {ISG20}", "- IL2RA ISG20"),
        ("{CDC2} and {POLD1}", "POLD1 POLD1"),
        ("{AR} induces {amphiregulin}.", "AR AREG"),
        ("{ERK} and {ERK2}", "ERK MAPK1"),
        ("{Psoriasin} ({S100A7}) rose, as {Psoriasin} does.", "S100A7 S100A7 S100A7"),
        ("{S100A7}, which encodes {psoriasin}", "S100A7 S100A7"),
        ("{Psoriasin} ({S100A7} and others)", "- S100A7"),
        ("{TNF} ({IL6})", "TNF IL6"),
        ("{FLNB} and {FLNBv4}", "FLNB FLNB"),
        ("{COX-2}, that is {cyclooxygenase 2} and not {cyclooxygenase 1}", "PTGS2 PTGS2 -"),
    ],
)
def test_the_other_names_of_a_document(lexicon, text, expected):
    assert symbols(text, lexicon) == expected


@pytest.mark.parametrize(
    "reference",
    [
        "7157",
        "NCBIGene:7157",
        "ncbi_gene:7157",
        "GeneID:7157",
        "EntrezGene:7157",
        "7157(Tax:9606)",
        "P04637",
        "UniProt:P04637",
        "uniprot:P04637-2",
        "HGNC:11998",
        "hgnc:HGNC:11998",
        "HGNC:TP53",
        "7157=UniProt:P04637",
        "7157=Ensembl:ENSG01",
    ],
)
def test_the_input_comes_first(lexicon, reference):
    assert symbols(f"{{TNF={reference}}}", lexicon) == "TP53"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{p53=22059}", "NCBIGene:22059"),
        ("{p53=uniprot:P02340}", "UniProt:P02340"),
        ("{p53=22059=UniProt:P02340}", "NCBIGene:22059"),
        ("{p53=MGI:98834}", "MGI:98834"),
        ("{H4=P62805}", "UniProt:P62805"),
        ("{p53=none} {p53=NCBIGene:-1}", "TP53 TP53"),
        ("{CD25=3669} and {CD25}", "ISG20 ISG20"),
        ("{p53=22059}, {p53=7157} and {p53}", "NCBIGene:22059 TP53 -"),
        ("{ERK1/2=5594;5595}", "ERK"),
        ("{p53=7157,22059}", "TP53"),
        ("{p53=22059=24842}", "-"),
        ("{p53 and TNF=7157=7124}", "-"),
    ],
)
def test_other_identifiers_in_the_input(lexicon, text, expected):
    assert symbols(text, lexicon) == expected


def test_only_genes_are_looked_up(lexicon):
    assert identify(marked("{CAT=7157}", "Species"), lexicon) == {}
    assert identify(marked("{CAT}", "gene"), lexicon) == {"T1": "HGNC:1516"}
    assert identify(marked("{CAT}", "Enzyme"), lexicon, types=["Enzyme"]) == {"T1": "HGNC:1516"}
    assert identify(marked("{CAT=UniProt:P04040}", "Enzyme"), lexicon) == {"T1": "HGNC:1516"}


def test_a_pubtator_file(lexicon, tmp_path):
    rows = ["1|t|Xyzzy binds p53", "1\t0\t5\tXyzzy\tGene\t7124", "1\t12\t15\tp53\tGene\t-"]
    (tmp_path / "one.pubtator").write_text("\n".join(rows))
    (document,) = bioevent.read(tmp_path / "one.pubtator")
    assert identify(document, lexicon) == {"T1": "HGNC:11892", "T2": "HGNC:11998"}


PIECES = st.sampled_from(
    [*"()[]/-,;.:_\\ \n\0İßα", " (", "p53", "CD25", "IL2RA", "AR", "s", "h", "II", "2", "aldose reductase"]
)
TEXTS = st.lists(PIECES, min_size=1, max_size=6).map("".join)


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=5))
def test_any_text_gives_known_identifiers_in_any_order_of_mentions(lexicon, pieces):
    document = marked("".join(f"{gap}{{{name}}}" for gap, name in pieces))
    found = identify(document, lexicon)
    assert all(id in document.mentions and lexicon.symbol(identifier) for id, identifier in found.items())
    assert identify(replace(document, annotations=document.annotations[::-1]), lexicon) == found


def test_long_and_repetitive_input_is_quick(lexicon):
    names = ["human " * 15 + "Xyzzy" + " protein" * 12, "p53/" * 48 + "TNF", "A" * 199, "a (b) " * 20_000]
    started = time.process_time()
    assert identify(marked(" ( " * 20_000 + " ".join(f"{{{name}}}" for name in names)), lexicon) == {}
    assert time.process_time() - started < 3


def test_the_real_lexicon(data):
    if not (data / "lexicon/famplex").is_dir():
        pytest.skip("needs copies of HGNC and FamPlex in $BIOEVENT_DATA/lexicon")
    text = "{tumor protein p53}, {NF-κB}, {IκBα}, {β-catenin}, {p21WAF1/CIP1}, {p-Akt}, {STING} and {p14}"
    assert symbols(text, load_lexicon()) == "TP53 NFkappaB NFKBIA CTNNB1 CDKN1A AKT STING1 -"


@pytest.mark.parametrize("type", ["Gene", "Protein", "GeneOrGeneProduct"])
def test_an_identifier_means_the_same_after_it_is_written_as_brat(lexicon, tmp_path, type):
    (tmp_path / "one.pubtator").write_text(f"1|t|Xyzzy binds\n1\t0\t5\tXyzzy\t{type}\t7124")
    bioevent.write(bioevent.read(tmp_path / "one.pubtator"), tmp_path / "brat", "brat")
    (document,) = bioevent.read(tmp_path / "brat")
    assert identify(document, lexicon) == {"T1": "HGNC:11892"}
