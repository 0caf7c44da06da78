import gzip

import pytest

from bioevent.errors import InputError
from bioevent.identifiers.lexicon import load_lexicon
from bioevent.identifiers.matching import match_name

CUSTOM_DOWNLOAD = (
    "HGNC ID\tApproved symbol\tApproved name\tStatus\tAlias symbols\tNCBI Gene ID(supplied by NCBI)\t"
    "UniProt ID(supplied by UniProt)\tPrevious symbols\tLocus type\tEnzyme IDs\n"
    "HGNC:11998\tTP53\ttumor protein p53\tApproved\tp53, LFS1\t7157\tP04637\t\tgene with protein product\t\n"
    "HGNC:6\tA1S9T\tsymbol withdrawn\tSymbol Withdrawn\t\t\t\t\tunknown\t\n"
)


def test_symbols(lexicon):
    symbols = map(lexicon.symbol, ["HGNC:11998", "FPLX:ERK", "HGNC:1", "NCBIGene:22059"])
    assert list(symbols) == ["TP53", "ERK", None, None]


def test_names_are_those_of_genes_and_families(lexicon):
    names = lexicon.names()
    assert {"TP53", "p53", "tumor protein p53", "phosphoprotein p53, nuclear", "ERK1/2", "PKC"} <= set(names)
    assert "cAMP" not in names
    assert "" not in names


def test_families_and_their_genes(lexicon):
    assert lexicon.families("HGNC:6871") == {"FPLX:ERK"}
    assert lexicon.genes("FPLX:ERK") == {"HGNC:6871", "HGNC:6877"}


def test_the_files_are_read_once(copies):
    assert load_lexicon() is load_lexicon()


def test_a_custom_download_serves_too(copies):
    (copies / "hgnc_complete_set.txt").unlink()
    (copies / "hgnc_entries.tsv.gz").write_bytes(gzip.compress(CUSTOM_DOWNLOAD.encode()))
    lexicon = load_lexicon()
    assert match_name("LFS1", lexicon).identifier == lexicon.translate("NCBIGene:7157") == "HGNC:11998"
    assert "A1S9T" not in lexicon.names()


def test_the_latest_dated_release_is_used(copies):
    (copies / "hgnc_complete_set.txt").rename(copies / "hgnc_complete_set_2026-07-07.txt")
    (copies / "hgnc_complete_set_2025-01-06.txt").write_text(CUSTOM_DOWNLOAD)
    assert load_lexicon().symbol("HGNC:11892") == "TNF"


def test_files_as_editors_save_them(copies, lexicon_files, lexicon):
    for name, content in lexicon_files.items():
        lines = [line.rstrip(b"\t") for line in content.splitlines()]
        (copies / name).write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([*lines, b"", b""]))
    assert load_lexicon().names() == lexicon.names()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("hgnc_complete_set.txt", b"", "it is empty"),
        ("hgnc_complete_set.txt", b"<html>Sign in</html>", r"txt:1: no column is headed 'status'"),
        ("hgnc_complete_set.txt", CUSTOM_DOWNLOAD.splitlines()[0].encode(), "no approved gene"),
        ("hgnc_complete_set.txt", CUSTOM_DOWNLOAD.encode("utf-16"), "not UTF-8"),
        ("famplex/grounding_map.csv", b"ERK,FPLX,ERK\nPKC\n", r"csv:2: expected 3 columns"),
        ("famplex/relations.csv", b'HGNC,"MAPK1', r"csv:1: not a table"),
    ],
)
def test_a_bad_file_is_named(copies, name, content, message):
    (copies / name).write_bytes(content)
    with pytest.raises(InputError, match=message) as failure:
        load_lexicon()
    assert str(copies / name) in str(failure.value)
