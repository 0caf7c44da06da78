import shutil
import tarfile
from pathlib import Path

import pytest
from running import call

from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError

MODEL = (f"checkpoint={Path(__file__).parents[1] / 'released' / '1'}", "device=cpu", "cores=1")


@pytest.fixture
def test_split(tmp_path, monkeypatch):
    """Stands in for GE11's, with the sample's texts and one without any entity."""
    monkeypatch.setenv("BIOEVENT_DATA", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "corpora" / "ge11" / "test"
    shutil.copytree(SAMPLE / "devel", folder, ignore=shutil.ignore_patterns("*.a2"))
    for suffix in (".txt", ".a1"):
        (folder / f"PMID-1{suffix}").touch()
    return folder


def members(path):
    with tarfile.open(path, "r:gz") as archive:
        assert {member.uname for member in archive} == {""}
        return {member.name: archive.extractfile(member).read() for member in archive}


@pytest.mark.slow
def test_a_submission_has_an_a2_for_every_document_and_nothing_else(test_split, tmp_path):
    call("predict", *MODEL, "corpus=ge11", "split=test", "output=submission.tar.gz")
    call("predict", *MODEL, f"input={test_split}", "output=folder")
    submitted = members("submission.tar.gz")
    assert submitted.keys() == {f"{path.stem}.a2" for path in test_split.glob("*.txt")}
    assert submitted == {path.name: path.read_bytes() for path in (tmp_path / "folder").glob("*.a2")}
    assert {line[:1] for lines in submitted.values() for line in lines.splitlines()} >= {b"T", b"E"}
    call("predict", *MODEL, "corpus=ge09", "split=test", "output=abstracts.tgz")
    assert members("abstracts.tgz") == {"PMID-1.a2": b""}
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["corpus=ge11", "split=test"], "PMID-1 has none"),
        (["corpus=sample", "find_entities=true"], "leave find_entities="),
        (["input=corpora/ge11/test/PMID-1.txt"], r"PMID-1\.txt has none"),
        (["corpus=sample", "output=mine.tar.gz"], "already exists"),
        ([], "give input=PATH, or a named corpus"),
    ],
)
def test_what_the_task_could_not_score_is_refused(test_split, tmp_path, overrides, message):
    (test_split / "PMID-1.a1").unlink()
    (tmp_path / "mine.tar.gz").write_text("mine")
    with pytest.raises(BioeventError, match=message):
        call("predict", *MODEL, "output=submission.tar.gz", *overrides)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpora", "mine.tar.gz"]
    assert (tmp_path / "mine.tar.gz").read_text() == "mine"
