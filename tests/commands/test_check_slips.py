"""`check` with a cross-validated run."""

import re
import shutil

import pytest
from running import run, train_tiny

from bioevent.corpora.corpus import SAMPLE


@pytest.fixture(scope="module")
def folds(tmp_path_factory, private_cache):
    output = tmp_path_factory.mktemp("folds") / "run"
    train_tiny(output, "folds=2", "tagger.epochs=0", "training.epochs=14")
    return output


@pytest.fixture
def corpus(tmp_path):
    return shutil.copytree(SAMPLE / "train", tmp_path / "corpus")


def check(corpus, predictions, status=0, **options):
    return run("check", f"input={corpus}", f"predictions={predictions}", "top=999", status=status, **options)


def slips(shown):
    return re.findall(r"^\d+\. (.*), confidence .*\n +gold: +(.*)\n +model: (.*)", shown.stdout, re.MULTILINE)


def test_a_slip_is_listed_until_it_is_corrected_with_no_new_run(folds, corpus):
    sound = slips(check(corpus, folds))
    for path in corpus.glob("*.a2"):
        path.write_text(re.sub(r"\tPhosphorylation(?=:| \d)", "\tLocalization", path.read_text()))
    planted = [slip for slip in slips(check(corpus, folds)) if slip not in sound]
    file = next(
        file
        for file, gold, model in planted
        if re.match(r"E\d+ Localization", gold) and model.startswith("Phosphorylation")
    )
    shutil.copy(SAMPLE / "train" / (corpus / file).name, file)
    assert [s for s in slips(check(corpus, folds)) if s[0] == file] == [s for s in sound if s[0] == file]


def test_a_named_corpus_is_searched_without_torch(folds):
    shown = run("check", "corpus=sample", f"predictions={folds}", "top=1", env={"PYTHONPROFILEIMPORTTIME": 1})
    assert len(slips(shown)) == 1
    assert "Not searched" not in shown.stderr
    assert not re.search(r"\| +torch$", shown.stderr, re.MULTILINE)


def test_new_and_broken_documents_do_not_hide_the_list(folds, corpus):
    for path in SAMPLE.glob("devel/sample-25.*"):
        shutil.copy(path, corpus)
    (corpus / "sample-01.a2").write_text("what is this\n")
    shown = check(corpus, folds, status=1)
    assert "1 document(s) that the run has not answered (sample-25)" in shown.stderr
    assert "sample-01.a2:1: " in shown.stdout
    assert slips(shown)


def test_other_texts_are_refused(folds, corpus):
    (corpus / "sample-02.conllu").unlink()
    with (corpus / "sample-02.txt").open("a") as file:
        file.write("One more sentence.")
    assert "read another text of sample-02" in check(corpus, folds, status=1).stderr
    assert "has answered none of these documents" in check(SAMPLE / "devel", folds, status=1).stderr


def test_texts_without_annotations_are_refused(folds, tmp_path):
    shutil.copy(SAMPLE / "train" / "sample-01.txt", tmp_path)
    assert "no annotations to search" in check(tmp_path, folds, status=1).stderr


def test_only_a_cross_validated_run_is_taken(tiny_run, corpus):
    assert "is not cross-validated" in check(corpus, tiny_run, status=1).stderr
    assert "is not a run's folder" in check(corpus, corpus, status=1).stderr
