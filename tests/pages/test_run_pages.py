import json
import re
from dataclasses import replace

import pytest
from drawn import ANSWER, GOLD, SCORER

from bioevent import limits
from bioevent.annotation.document import Attribute, Event, Relation
from bioevent.pages.curves import chart, read_stages
from bioevent.pages.report import write_run_pages


def write(folder, gold=(GOLD,), answers=(ANSWER,), event_types=None):
    """The report's text without its tags, and the viewer's documents."""
    by_id = {answer.id: answer for answer in answers}
    write_run_pages(folder, "A run", gold, by_id, SCORER, SCORER.score(gold, by_id, event_types))
    report, viewer = ((folder / name).read_text("utf-8") for name in ("report.html", "predictions.html"))
    words = re.sub("<[^>]*>|&nbsp;", " ", report.partition("<body>")[2]).split()
    return " ".join(words), json.loads(re.search('application/json">(.*?)</script>', viewer)[1])["documents"]


def verdicts(side):
    return {mark["id"]: mark["verdict"] for mark in side if "verdict" in mark}


def log(folder, stage, version, table):
    path = folder / "logs" / stage / f"version_{version}" / "metrics.csv"
    path.parent.mkdir(parents=True)
    path.write_text(table)


def test_the_report_has_losses_scores_errors_and_confusions(tmp_path):
    log(tmp_path, "all", 0, "epoch,train/l1,train/l2,train/loss\n1,4,2,6\n2,1.5,0.25,1.75\n")
    report, _ = write(tmp_path)
    assert "F1 of events 33.33" in report
    assert (
        "Training loss: the model of all types l1, triggers: 1.5 l2, arguments and relations: 0.25" in report
    )
    assert "Phosphorylation 100.0 100.0 100.0 1 1" in report
    assert "Partner 50.0 100.0 66.7 1 2" in report
    assert "Species=human 0.0 0.0 0.0 1 0" in report
    assert re.search(r"wrong type \D+ 1 1", report)
    assert "Binding 0 0 0 Localization 1" in report


def test_a_one_type_model_is_not_blamed_for_other_types(tmp_path):
    report, (document,) = write(tmp_path, event_types=["Binding"])
    scored = {id: verdict for id, verdict in verdicts(document["sides"][0]).items() if verdict != "unscored"}
    assert scored == {"E3": "missed"}
    assert "Regulation" not in report and "wrong argument" not in report


def test_a_corpus_of_entities_alone_has_their_scores_and_verdicts(tmp_path):
    gold = GOLD.without_answers()
    assert not any(isinstance(a, Event | Relation | Attribute) for a in gold.annotations)
    report, (document,) = write(tmp_path, [gold], [replace(gold, annotations=gold.annotations[1:])])
    assert "F1 of entities 80.00" in report and "events" not in report.lower()
    assert verdicts(document["sides"][0]) == {"T1": "missed", "T2": "right", "T3": "right"}


def test_everything_in_an_unanswered_document_is_missed(tmp_path):
    _, (document,) = write(tmp_path, answers=[])
    assert set(verdicts(document["sides"][0]).values()) == {"missed"}


def test_a_large_corpus_is_reported_in_full_and_drawn_in_part(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGE_CHARACTERS", 2 * len(GOLD.text))
    report, documents = write(tmp_path, [replace(GOLD, id=id) for id in "abc"], [])
    assert [document["id"] for document in documents] == ["a", "b"]
    assert "2 of the 3 documents" in report and re.search(r"missed trigger \D+ 9 0", report)


def test_a_resumed_stage_is_one_curve_in_which_the_later_version_wins(tmp_path):
    log(tmp_path, "all", 9, "devel/event_f1,epoch,train/l1,train/loss\n,1,4,5\n50,1,,\n,2,3,4\n,3")
    log(tmp_path, "all", 10, "epoch,train/l1,train/loss\n2,2,3\n3,nan,nan\n4,1,2\n")
    log(tmp_path, "killed", 0, "")
    assert read_stages(tmp_path) == {
        "all": {"devel/event_f1": {1: 50}, "train/l1": {1: 4, 2: 2, 4: 1}, "train/loss": {1: 5, 2: 3, 4: 2}}
    }


@pytest.mark.parametrize("curve", [{1: 0.0}, {1: 36.2, 50: 0.01}, {1: 0.003, 2: 0.004}])
def test_a_curve_stays_within_its_axes(curve):
    points = re.search('points="(.*?)"', chart({"l1": curve}, "Loss"))[1].split()
    assert len(points) == len(curve)
    assert all(42 <= x <= 330 and 8 <= y <= 156 for x, y in (map(float, p.split(",")) for p in points))
