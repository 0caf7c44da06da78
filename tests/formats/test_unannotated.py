"""Texts that nobody has annotated yet, among those that somebody has."""

import pytest
from formats.example import BRAT, STANDOFF, TEXT
from running import report, run

import bioevent
from bioevent.corpora.splits import read_split
from bioevent.formats.folder import check_folder, read_answers, read_folder
from bioevent.train import configure

MIXED = BRAT | {"empty.txt": TEXT, "empty.ann": "", "bare.txt": TEXT}


def raw_by_id(documents):
    return {document.id: document.raw for document in documents}


@pytest.mark.parametrize("blank", ["", "\n", "\ufeff \r\n"])
def test_they_are_no_gold_and_are_counted(save, caplog, blank):
    folder = save(MIXED | {"empty.ann": blank})
    assert raw_by_id(read_folder(folder)) == {"d": False}
    assert "left out 2 of 3 texts as not annotated (bare, empty)" in caplog.text
    assert check_folder(folder) == (read_folder(folder), [])


def test_check_accepts_a_split_that_is_still_to_annotate(save, caplog):
    assert check_folder(save(BRAT | {"d.ann": ""})) == ([], [])
    assert "left out 1 of 1 texts" in caplog.text


def test_they_are_raw_as_input(save):
    expected = {"bare": True, "d": False, "empty": True}
    assert raw_by_id(read_folder(save(MIXED), answers=False)) == expected
    assert raw_by_id(bioevent.read(save(MIXED))) == expected


def test_an_empty_standoff_file_is_gold(save):
    assert raw_by_id(read_folder(save(STANDOFF | {"e.txt": TEXT, "e.a1": "", "e.a2": ""})))["e"] is False


def test_an_empty_prediction_is_an_answer(save):
    gold = read_folder(save(BRAT))
    scored = bioevent.Scorer().score(gold, read_answers(save({"d.ann": ""}), gold))
    assert (scored.missing_answers, scored.events.gold, scored.events.answer) == (0, 2, 0)


def test_the_scorer_leaves_them_out(save):
    [answer] = bioevent.read(save(BRAT))
    answers = {"d": answer, "empty": answer, "bare": answer}
    scored = bioevent.Scorer().score(bioevent.read(save(MIXED)), answers)
    assert (scored.documents, scored.events.f1) == (1, 100)


@pytest.mark.parametrize(("name", "format"), [("a.jsonl", None), ("a", "standoff"), ("a", "brat")])
def test_no_conversion_makes_gold_of_them(save, tmp_path, name, format):
    documents = bioevent.read(save(MIXED))
    bioevent.write(documents, tmp_path / name, format)
    assert bioevent.read(tmp_path / name) == documents


def test_a_setting_keeps_empty_files_in_every_folder_that_trains(save):
    folder = save(MIXED)
    settings = configure(
        "corpus=custom", f"corpus.train={folder}", "corpus.keep_empty=true", f"extra=['{folder}']"
    )
    for corpus in (settings.corpus, *settings.other_corpora.values()):
        assert raw_by_id(read_split(corpus, "train")) == {"d": False, "empty": False}


@pytest.mark.slow
@pytest.mark.parametrize(("keep", "documents"), [("false", 1), ("true", 2)])
def test_evaluate_follows_the_setting(save, tmp_path, keep, documents):
    folder, path = save(MIXED), tmp_path / "report.json"
    run("evaluate", f"gold={folder}", f"predictions={folder}", f"corpus.keep_empty={keep}", f"report={path}")
    assert report(path)["documents"] == documents
