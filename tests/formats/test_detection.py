"""The format is told from the content: nothing structured passes for prose, and no prose is refused."""

import bz2
import gzip
import io
import lzma
import zipfile

import pytest
from formats.literature import PAPERS, WRITERS, texts

import bioevent
from bioevent.errors import InputError
from bioevent.formats.inputs import check_input, iter_documents, iter_texts


def zipped(name):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, "x")
    return data.getvalue()


RIS = "TY  - JOUR\nAN  - 1\nTI  - A title.\nER  - \n"
UNREAD = [
    ("RIS", RIS),
    ("RIS", f"Provider: A publisher\r\nContent: text/plain\r\n\r\n{RIS}"),
    ("BibTeX", "% Saved by a program\n@article{lee2021,\n  title = {A title},\n}\n"),
    ("EndNote", "%0 Journal Article\n%T A title\n"),
    ("Web of Science", "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\n"),
    ("Abstract \\(text", "1. J Inv. 2021 Mar 3;1(1):1-2.\n\nA title.\n\nLee A.\n\nText.\n\nPMID: 1\n"),
    ("Abstract \\(text", "J Inv. 2021 Mar 3:e1. doi: 10.1/x.\n\nA title.\n\nPMID: 1 [Indexed for MEDLINE]"),
    ("Summary \\(text", "1: Lee A. A title. J Inv. 2021\nMar;1(1):1-2. PMID:\n90000001.\n"),
    ("PMIDs", "90000001\n90000002\n"),
    ("HTML", "<!doctype html>\n<meta charset=utf-8><p>Text"),
    ("HTML", "<html lang=en><body>Text</body></html>"),
    ("root <eSearchResult>", '<?xml version="1.0"?>\n<eSearchResult><Count>0</Count></eSearchResult>'),
    ("root <doc>", "<doc>TRAF2 binds.</doc>\n"),
    ("root <article>", "<article><h1>A title</h1></article>"),
    ("JSON other than", '[\n {"pmid": 1, "title": "A"}\n]'),
    ("JSON other than", '["TRAF2 binds.", "It does."]'),
    ("JSON other than", "{'id': 1, 'text': 'A'}"),
    ("PubAnnotation", '{"sourcedb": "PubMed", "text": "A", "denotations": []}'),
    ("BigBIO", '{"id": "0", "document_id": "1", "passages": [{"text": ["A"]}]}\n'),
    ("a table", "1\tTRAF2 binds.\n2\tIt does.\n"),
    ("a table", "gene,score\nTRAF2,1\n"),
    ("a table", '90000001,"A, b"\n90000002,C\n'),
    ("CoNLL-U", "# text = A\n1\tA\ta\tX\tX\t_\t0\troot\t_\t_\n"),
    ("annotation file", "T1\tProtein 0 5\tTRAF2\n"),
    ("FASTA", f">TRAF2\n{'MAAASVTPPG' * 6}\n"),
    ("RTF", "{\\rtf1\\ansi Text}"),
    ("PostScript", "%!PS-Adobe-3.0\n"),
    ("LaTeX", "\\documentclass{article}\n"),
    ("PDF", "%PDF-1.7\n1 0 obj\n"),
    ("Word", zipped("word/document.xml")),
    ("Excel", zipped("xl/workbook.xml")),
    ("Word or Excel", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
    ("zip archive; unpack", zipped("a.txt")),
    ("UTF-16", "TRAF2 binds.".encode("utf-16")),
    ("UTF-16", "TRAF2 binds.".encode("utf-16-be")),
    ("binary", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"),
]
PROSE = [
    "[Effects of IL-2 on T cells].\n[3H]thymidine was added.",
    "[1] TRAF2 binds.",
    '["Cold" tumours].',
    "{beta}-Catenin binds.",
    "<i>E. coli</i> binds <i>TLR4</i>",
    "<p><b>Aim</b> TRAF2 binds.</p>\n<p>It does.</p>",
    "<Background> TRAF2 binds.",
    "<gene>TRAF2</gene> binds.",
    "<5% of cells bind.",
    "Abstract\nTRAF2 binds.",
    "Title, abstract, and keywords were searched.\nTRAF2, CD40, and more bind.",
    "1,25-Dihydroxyvitamin D3 binds.\n1,25-Dihydroxyvitamin D2 does not.",
    "1.\tTRAF2 binds.\n2.\tIt does.",
    "\tTRAF2 binds.\n\tIt does.",
    "1. Lee et al. 2020 showed that TRAF2 binds.\nPMID: 90000001",
    "PMID- 90000001 showed that TRAF2 binds.\nIL - 2 does not.",
    "TY - 1 elements move.\nThey do.",
    "PK activity rose.",
    "BZh9 is a compound.",
    "%0 of cells bound.\nNone did.",
    "@home tests {n = 3} were done.",
    "A page\x0c break, and a stray \x02 or \x00.",
    "x" * 256 + " ustar",
]


@pytest.mark.parametrize("name", ["export.txt", "export"])
@pytest.mark.parametrize(("message", "content"), UNREAD, ids=[message for message, _ in UNREAD])
def test_a_format_without_a_reader_is_refused_by_name(save, name, message, content):
    path = save({name: content}) / name
    for read in (iter_documents, iter_texts):
        with pytest.raises(InputError, match=f"not of a format that is read: it is [^;]*{message}"):
            list(read(path))


@pytest.mark.parametrize("prose", PROSE)
def test_prose_is_read_however_it_starts(save, prose):
    folder = save({"a.txt": prose})
    assert [document.text for document in iter_documents(folder / "a.txt")] == prose.split("\n")
    assert texts(folder) == [("a", prose)]


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("name", ["a.txt", "efetch.fcgi", "a", "a.xml", "a.json", "a.jsonl", "a.csv", "a.gz"])
def test_records_are_read_whatever_the_suffix(save, format, name):
    folder = save({name: WRITERS[format](PAPERS)})
    assert texts(folder / name) == texts(folder) == PAPERS
    assert check_input(folder / name) == check_input(folder) == (bioevent.read(folder), [])


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_told_from_the_content(save, compress):
    data = compress(WRITERS["medline"](PAPERS).encode())
    folder = save({"a.txt": data, "twice": gzip.compress(data), "cut": data[:-9]})
    assert texts(folder / "a.txt") == texts(folder / "twice") == PAPERS
    with pytest.raises(InputError, match=r"not a whole \w+ file"):
        texts(folder / "cut")


@pytest.mark.parametrize("content", [RIS, "<doc>TRAF2 binds.</doc>"])
def test_a_structured_file_among_texts_is_a_bad_record(save, content):
    documents, [problem] = check_input(save({"a.txt": "One.", "b.txt": content}))
    assert ([document.id for document in documents], problem.path.name) == (["a"], "b.txt")


def test_a_folder_of_unread_files_is_refused_by_name(save):
    with pytest.raises(InputError, match=r"a\.pdf: .* PDF"):
        texts(save({"a.pdf": "%PDF-1.7"}))


def test_a_list_of_titles_beside_texts_describes_them(save, caplog):
    table = {"list.csv": "id,title\na,A title\n", "list.csv.bak": WRITERS["pubmed"](PAPERS)}
    assert texts(save(table | {"a.txt": "One."})) == [("a", "One.")]
    assert texts(save(table | {"README.txt": "One."})) == [("a", "A title")]
    skips = [message.split()[-1] for message in caplog.messages if "skipped" in message]
    assert skips == ["list.csv", "README.txt"]


@pytest.mark.parametrize("format", WRITERS)
def test_texts_and_records_in_one_folder_are_all_read(save, format):
    folder = save({"a.txt": "One.", "b.txt": WRITERS[format](PAPERS), "LICENSE.txt": "Free."})
    assert texts(folder) == [("a", "One."), *PAPERS]


@pytest.mark.parametrize("name", ["a.csv", "a.xml", "a.json", "a.nbib", "a.tar"])
def test_an_empty_export_is_named_as_such(save, name):
    with pytest.raises(InputError, match="holds no records"):
        texts(save({name: "\n"}) / name)


def test_a_look_at_the_first_records_repeats_no_warning(save, caplog):
    folder = save({"README.txt": "Hello.", "a.xml": WRITERS["pubmed"](PAPERS)})
    next(iter_documents(folder))
    texts(folder)
    assert len(caplog.messages) == 1
