"""A small lexicon in the layouts of the real files. Its rows are HGNC's and FamPlex's, shortened."""

import pytest

from bioevent.identifiers.lexicon import load_lexicon

# Number, symbol, name, aliases, previous symbols, NCBI Gene and UniProt.
GENES = """\
11998;TP53;tumor protein p53;p53|LFS1;;7157;P04637
11892;TNF;tumor necrosis factor;TNF-alpha;TNFA;7124;P01375
6871;MAPK1;mitogen-activated protein kinase 1;ERK|ERK2;;5594;P28482
6877;MAPK3;mitogen-activated protein kinase 3;ERK1;;5595;P27361
1097;BRAF;B-Raf proto-oncogene, serine/threonine kinase;;;673;P15056
1516;CAT;catalase;;;847;P04040
644;AR;androgen receptor;;;367;P10275
651;AREG;amphiregulin;AR;;374;P15514
583;APC;APC regulator of WNT signaling pathway;;;324;P25054
1472;CAMP;cathelicidin antimicrobial peptide;;;820;P49913
5970;IL12B;interleukin 12B;;;3593;P29460
6018;IL6;interleukin 6;IL-6;;3569;P05231
6019;IL6R;interleukin 6 receptor;;;3570;P08887
6008;IL2RA;interleukin 2 receptor subunit alpha;CD25;;3559;P01589
6130;ISG20;interferon stimulated exonuclease gene 20;CD25;;3669;Q96AZ6
1722;CDK1;cyclin dependent kinase 1;;CDC2;983;P06493
9175;POLD1;DNA polymerase delta 1, catalytic subunit;CDC2;;5424;P28340
1786;CDKN1C;cyclin dependent kinase inhibitor 1C;P57|KIP2;;1028;P49918
24579;CIB2;calcium and integrin binding family member 2;KIP2;;10518;O75838
9605;PTGS2;prostaglandin-endoperoxide synthase 2;COX2;;5743;P35354
7978;NR3C1;nuclear receptor subfamily 3 group C member 1;GR;;2908;P04150
4623;GSR;glutathione-disulfide reductase;GR;;2936;P00390
12441;TYMS;thymidylate synthetase;;TS;7298;P04818
10497;S100A7;S100 calcium binding protein A7;;;6278;P31151
8109;ODC1;ornithine decarboxylase 1;;;4953;P11926
2032;CLDN1;claudin 1;;;9076;O95832
2041;CLDN2;claudin 2;;;9075;P57739
2159;CNR1;cannabinoid receptor 1;CB1;;1268;P21554
2200;COL2A1;collagen type II alpha 1 chain;;;1280;P02458
1368;CA7;carbonic anhydrase 7;;;766;P43166
11005;SLC2A1;solute carrier family 2 member 1;;;6513;P11166
812;ATP2A2;ATPase sarcoplasmic/endoplasmic reticulum Ca2+ transporting 2;SERCA2;;488;P16615
3755;FLNB;filamin B;;;2317;O75369
7010;MEN1;menin 1;;;4221;O00255
990;BCL2;BCL2 apoptosis regulator;Bcl-2;;596;P10415
9412;PRKCZ;protein kinase C zeta;;;5590;Q05513
10012;RHO;rhodopsin;;;6010;P08100
667;RHOA;ras homolog family member A;;;387;P61586
7794;NFKB1;nuclear factor kappa B subunit 1;NF-kappaB;;4790;P19838
7795;NFKB2;nuclear factor kappa B subunit 2;;;4791;Q00653
4781;H4C1;H4 clustered histone 1;;;8359;P62805
4789;H4C2;H4 clustered histone 2;;;8366;P62805
31586;MIR21;microRNA 21;;;406991;
"""
FAMPLEX = {
    "entities.csv": "ERK\r\nPKC\r\nIL12\r\nNFkappaB\r\n",
    "grounding_map.csv": (
        "ERK,FPLX,ERK,,,,\nERK1/2,FPLX,ERK,,,,\nextracellular signal-regulated kinase,FPLX,ERK,,,,\n"
        "NF-kappaB,FPLX,NFkappaB,,,,\n"
        "Rho,UP,P61586,,,,\nBcl2 alpha,HGNC,BCL2,,,,\ncAMP,PUBCHEM,6076,CHEBI,CHEBI:17489,,\n"
    ),
    "relations.csv": (
        "HGNC,MAPK1,isa,FPLX,ERK\nHGNC,MAPK3,isa,FPLX,ERK\nHGNC,PRKCZ,isa,FPLX,PKC\n"
        "HGNC,IL12B,partof,FPLX,IL12\nHGNC,NFKB1,isa,FPLX,NFkappaB\nHGNC,NFKB2,isa,FPLX,NFkappaB\n"
    ),
}


def _complete_set():
    lines = [
        "hgnc_id\tsymbol\tname\tlocus_type\tstatus\talias_symbol\talias_name\tprev_symbol\tprev_name\t"
        "entrez_id\tuniprot_ids\tgencc"
    ]
    for gene in GENES.splitlines():
        id, symbol, name, aliases, previous, ncbi, uniprot = gene.split(";")
        kind = "gene with protein product" if uniprot else '"RNA, micro"'
        names = '"Li-Fraumeni antigen|phosphoprotein p53, nuclear"' if symbol == "TP53" else ""
        cells = (
            f"HGNC:{id}",
            symbol,
            name,
            kind,
            "Approved",
            f'"{aliases}"',
            names,
            previous,
            "",
            ncbi,
            uniprot,
        )
        lines.append("\t".join(cells) + "\t")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="session")
def lexicon_files():
    """By their paths below `$BIOEVENT_DATA/lexicon`."""
    files = {f"famplex/{name}": content for name, content in FAMPLEX.items()}
    return {
        name: text.encode() for name, text in (files | {"hgnc_complete_set.txt": _complete_set()}).items()
    }


def _save(files, data):
    (data / "lexicon/famplex").mkdir(parents=True)
    for name, content in files.items():
        (data / "lexicon" / name).write_bytes(content)
    return data / "lexicon"


@pytest.fixture
def copies(lexicon_files, tmp_path, monkeypatch):
    """The folder of the user's own copies."""
    monkeypatch.setenv("BIOEVENT_DATA", str(tmp_path / "data"))
    return _save(lexicon_files, tmp_path / "data")


@pytest.fixture(scope="session")
def lexicon(lexicon_files, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BIOEVENT_DATA", str(_save(lexicon_files, tmp_path_factory.mktemp("data")).parent))
        return load_lexicon()
