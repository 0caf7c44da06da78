import json

import pytest
from running import report, run

from bioevent.formats.folder import read_folder
from bioevent.formats.jsonl import to_record

TEXT = "Aspirin caused rash. It passed. Fever followed."
MENTIONS = "T1\tDrug 0 7\tAspirin\nT2\tEffect 15 19\trash\nT3\tEffect 32 37\tFever\n"
NEAR = "R1\tCauses Arg1:T1 Arg2:T2\n"
OTHERS = "R2\tCauses Arg1:T1 Arg2:T3\nR3\tTriad A:T1 B:T2 C:T3\nA1\tSeverity T2 mild\n"


@pytest.fixture
def folder(tmp_path):
    for name, lines in {"gold": NEAR + OTHERS, "near": NEAR}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "case.txt").write_text(TEXT)
        (tmp_path / name / "case.ann").write_text(MENTIONS + lines)
    return tmp_path


def test_check_shows_how_far_relations_reach(folder):
    shown = " ".join(run("check", "input=gold", cwd=folder).stdout.split())
    for expected in (
        "attribute Severity=mild 1 ",
        "relation Causes 2 ",
        " 1 within 2 sentences (33.3%) 3 within 3 sentences (100.0%) 1 not between exactly two",
    ):
        assert expected in shown


def test_evaluate_compares_on_relations_where_there_are_no_events(folder):
    (folder / "gold.jsonl").write_text(json.dumps(to_record(*read_folder(folder / "gold"))))
    run("evaluate", "gold=gold.jsonl", "predictions=gold", "baseline=near", "report=report.json", cwd=folder)
    contents = report(folder)
    assert (contents["relations"]["f1"], contents["attributes"]["f1"]) == (100, 100)
    assert contents["comparison"]["of"] == "relations"
    assert contents["comparison"]["difference"] == pytest.approx(50)
