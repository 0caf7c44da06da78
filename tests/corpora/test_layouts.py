"""The shipped configs of the converted corpora, each pointed at invented files on a loopback server."""

import io
import tarfile
import threading
from dataclasses import asdict, replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml

from bioevent.annotation.papers import papers_of
from bioevent.commands.config import named_corpus
from bioevent.corpora.checksums import text_checksum
from bioevent.corpora.download import count_annotations, read_list
from bioevent.corpora.genes import from_biocreative
from bioevent.corpora.splits import read_split
from bioevent.errors import BioeventError

TEXT = b"ERK2 phosphorylates Elk1."
PROTEINS = b"T1\tProtein 0 4\tERK2\nT2\tProtein 20 24\tElk1\n"
EVENT = b"T3\tPhosphorylation 5 19\tphosphorylates\nE1\tPhosphorylation:T3 Theme:T2 Cause:T1\n"
FAULTS = (
    b"T4\tSite 3 3\t\nE2\tPhosphorylation:T3 Theme:T2 Site:T4\nM1\tNegation E2\n"
    b"E3\tPhosphorylation:T3 Theme:T9\nE4\tPhosphorylation:T1 Theme:T2\nT5\tProtein 1 5\tERK2\nR1\tHalf\n"
)
RELATIONS = (
    b"T1\tFamily 0 4\tERK2\nT2\tComplex 20 24\tElk1\nT3\tChemical 5 12\tphospho\nT4\tProtein 0 3\tERK\n"
    b"R1\tCatalysis_of_phosphorylation Arg1:T1 Arg2:T2\t\nR2\tRegulation Arg1:T1 Arg2:T2\n"
    b"R3\tOut-of-scope Arg1:T3 Arg2:T2\t \nA1\tBlocklisted T4\n*\tEquiv T1 T4\n"
    b"#1\tAnnotatorNotes R2\tunsure\nR4\tComplex_formation Arg1:T2 Arg2:T1\nR5\tRegulation Arg1:T3 Arg2:T1\n"
)
BETWEEN_PROTEINS = (
    b"T1\tProtein 0 4\tERK2\nT2\tProtein 20 24\tElk1\nT4\tProtein 0 3\tERK\n"
    b"R1\tCatalysis_of_phosphorylation Arg1:T1 Arg2:T2\t\nR2\tRegulation Arg1:T1 Arg2:T2\n"
    b"*\tEquiv T1 T4\n#1\tAnnotatorNotes R2\tunsure\nR4\tComplex_formation Arg1:T1 Arg2:T2\n"
)
PUBTATOR = """ID|t|ERK2 in HeLa.
ID|a|Grün MAPKs bind Elk1.
ID\t0\t4\tERK2\tGene\t5594(Tax:9606),26413
ID\t8\t12\tHeLa\tCell
ID\t15\t19\tElk1\tGene\t2002
ID\t19\t24\tMAPKs\tFamilyName\t5594
ID\t30\t34\tElk1\tGene

"""
ABSTRACT = "ERK2 in HeLa.\nGrün MAPKs bind Elk1.\n".encode()
GENES = (
    b"T1\tGene 0 4\tERK2\nN1\tReference T1 NCBIGene:5594\tERK2\nN2\tReference T1 NCBIGene:26413\tERK2\n"
    b"T2\tFamilyName 19 24\tMAPKs\nT3\tGene 30 34\tElk1\n"
)
LICENSE = {"LICENSE": b"Terms"}
RLIMS = "top/rlims_p_v2/curator_1/brat"


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return {"": packed.getvalue()}


def brat(id, annotations, text=TEXT):
    return {f"{id}.txt": text, f"{id}.ann": annotations}


def standoff(id):
    return {f"{id}.txt": TEXT, f"{id}.a1": PROTEINS, f"{id}.a2": EVENT}


def pubtator(name, train, devel):
    return {
        f"/data/pubtator/{name}_{split}.PubTator": "".join(PUBTATOR.replace("ID", id) for id in ids).encode()
        for split, ids in {"Train": train, "Test": devel}.items()
    } | {"/LICENSE": b"Terms"}


# What the server has below the corpus's address, and what must reach the cache. Ids are those of `lists/`.
CASES = {
    "exhaustive-ptm": (
        archive(
            standoff("top/original-data/visible/PMID-10049407")
            | standoff("top/original-data/blind/PMID-10064743")
            | standoff("top/original-data/blind/PMID-1")
            | {"top/LICENSE": b"Terms", "top/original-data/blind/README.txt": b"Stray"}
        ),
        standoff("train/PMID-10049407") | standoff("train/PMID-10064743") | LICENSE,
    ),
    "rlims-p-fulltext": (
        archive(
            brat(f"{RLIMS}/full_text/1_abstract", PROTEINS + FAULTS + EVENT)
            | brat(f"{RLIMS}/full_text/1_results_1", b"")
            | brat(f"{RLIMS}/abstract/PMID2", PROTEINS)
            | {"top/LICENSE": b"Not the corpus's"}
        ),
        brat("train/1_abstract", PROTEINS + EVENT) | brat("train/1_results_1", b""),
    ),
    "nlm-gene": (
        pubtator("NLMgene", ["1"], ["2"]),
        brat("train/1", GENES, ABSTRACT) | brat("devel/2", GENES, ABSTRACT) | LICENSE,
    ),
    "gnormplus": (
        pubtator("GNormPlus", ["10064899", "1", "10064899"], ["10022127"]),
        brat("train/10064899", GENES, ABSTRACT) | brat("devel/10022127", GENES, ABSTRACT) | LICENSE,
    ),
    "bc2gm": (
        {
            "/train/train.in": b"".join(b"P%d No gene.\n" % n for n in range(51))
            + b"P51 The p38 kinase of ERK2\n",
            "/train/GENE.eval": b"P51|14 17|ERK2\nP51|3 11|p38 kinase\n",
            "/test/test.in": b"B1 Elk1 binds.\r\n",
            "/test/GENE.eval": b"B1|0 3|Elk1\r\n",
            "/NOTICE": b"Terms",
        },
        brat("train/train-000", b"", b"No gene.\n" * 50)
        | brat(
            "train/train-001",
            b"T1\tGene 13 23\tp38 kinase\nT2\tGene 27 31\tERK2\n",
            b"No gene.\nThe p38 kinase of ERK2\n",
        )
        | brat("devel/test-000", b"T1\tGene 0 4\tElk1\n", b"Elk1 binds.\n")
        | LICENSE,
    ),
    "regulatome": (
        archive(
            brat("train/1000001", RELATIONS)
            | brat("./devel/1000002_14", RELATIONS)
            | brat("train/9794375_2", RELATIONS)  # A paper of ge11's devel set.
            | brat("test/1000003", RELATIONS)
            | {"train/annotation.conf": b"[entities]", "train/._1000001.ann": b"\xff"}
        ),
        brat("train/PMID-1000001", BETWEEN_PROTEINS) | brat("devel/PMID-1000002_14", BETWEEN_PROTEINS),
    ),
}
PINNED = [name for name in CASES if name != "regulatome"]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.files.get(self.path.removeprefix("/corpus"))
        self.send_response(404 if body is None else 200)
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("BIOEVENT_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def served(server, name):
    corpus = named_corpus(name)
    server.files, expected = dict(CASES[name][0]), CASES[name][1]
    corpus.download = replace(
        corpus.download,
        url=f"http://127.0.0.1:{server.server_port}/corpus",
        sha256=corpus.download.sha256 and text_checksum(expected),
        min_annotations=count_annotations({name: expected[name] for name in expected.keys() - LICENSE}),
    )
    return corpus


def contents(folder, pattern="**/*"):
    files = (path for path in folder.glob(pattern) if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def assert_fails_cleanly(corpus, cause, tmp_path):
    with pytest.raises(BioeventError, match=cause) as failure:
        corpus.folder("train")
    assert f"$BIOEVENT_DATA/downloads/{corpus.name}/" in str(failure.value)
    assert f"$BIOEVENT_DATA/corpora/{corpus.name}" in str(failure.value)
    assert not contents(tmp_path / "cache")


@pytest.mark.parametrize("name", CASES)
def test_a_corpus_is_downloaded_converted_and_read(server, name):
    corpus, expected = served(server, name), CASES[name][1]
    assert contents(corpus.folder("train").parent) == expected
    documents = [d for split in ("train", "devel", "test") for d in read_split(corpus, split)]
    assert len(documents) == sum(name.endswith(".txt") for name in expected)
    assert sum(len(d.annotations) for d in documents) == corpus.download.min_annotations


@pytest.mark.parametrize("name", CASES)
def test_files_saved_where_the_error_says_are_used(server, tmp_path, name):
    corpus = served(server, name)
    published, server.files = server.files, {}
    assert_fails_cleanly(corpus, "404 Not Found", tmp_path)
    for path, content in published.items():
        saved = tmp_path / "data/downloads" / name / (path.lstrip("/") or "archive.tar.gz")
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_bytes(content)
    assert contents(corpus.folder("train").parent) == CASES[name][1]


@pytest.mark.parametrize("body", [b"", b"<html>Sign in</html>", b"1|t|\xff\n\xfe"])
@pytest.mark.parametrize("name", CASES)
def test_something_else_at_the_address_is_refused(server, tmp_path, name, body):
    corpus = served(server, name)
    server.files = dict.fromkeys(server.files, body)
    assert_fails_cleanly(corpus, "damaged|checksum", tmp_path)


def test_a_changed_text_is_refused(server, tmp_path):
    corpus = served(server, "nlm-gene")
    server.files = {path: body.replace(b"bind", b"miss") for path, body in server.files.items()}
    assert_fails_cleanly(corpus, "checksum", tmp_path)


def test_texts_without_their_annotations_are_refused(server, tmp_path):
    corpus = served(server, "bc2gm")
    server.files["/train/GENE.eval"] = b""
    assert_fails_cleanly(corpus, "1 valid annotations, not 3 or more", tmp_path)


def test_a_missing_split_is_refused_without_a_checksum(server, tmp_path):
    corpus = served(server, "regulatome")
    server.files = archive(brat("train/1000001", RELATIONS))
    assert_fails_cleanly(corpus, "no devel documents", tmp_path)


def test_no_path_of_an_archive_is_followed_without_a_checksum(server, tmp_path):
    corpus = served(server, "regulatome")
    ids = ["train/../../1", "../devel/2", f"{tmp_path}/train/3", "train/..\\4", "train/C:5"]
    server.files = archive({name: body for id in ids for name, body in brat(id, RELATIONS).items()})
    root = corpus.folder("train").parent
    kept = brat("train/PMID-1", BETWEEN_PROTEINS) | brat("devel/PMID-2", BETWEEN_PROTEINS)
    assert contents(root) == kept
    assert len(contents(tmp_path)) == len(kept)


@pytest.mark.parametrize("name", CASES)
def test_a_run_can_save_the_config(name):
    config = asdict(named_corpus(name))
    assert yaml.safe_load(yaml.safe_dump(config)) == config


@pytest.mark.parametrize("name", PINNED)
def test_the_real_corpora_pass_their_pinned_checks(data, name):
    download, root = named_corpus(name).download, data / "corpora" / name
    files = contents(root, "train/*") | contents(root, "devel/*")
    assert text_checksum(files) == download.sha256
    assert count_annotations(files) >= download.min_annotations
    assert not download.only or read_list(download.only) == {name.rpartition(".")[0] for name in files}


def test_the_scored_papers_are_those_of_the_shared_tasks(data):
    tasks = ["ge11", "ge13", "cg13", "pc13", "epi11", "id11"]
    folders = (data / "corpora" / task / split for task in tasks for split in ("devel", "test"))
    ids = (path.stem for folder in folders for path in folder.glob("PMID*.txt"))
    assert read_list("scored-papers.txt") == papers_of(ids)


def test_the_real_bc2gm_test_set_converts_to_its_devel_folder(data):
    root = data / "corpora/bc2gm"
    original = contents(root / "original")
    assert from_biocreative("test", original["test.in"], original["GENE.eval"]) == contents(root / "devel")
