import json
import shutil

import pytest
from running import report, run

from bioevent.corpora.corpus import SAMPLE
from bioevent.formats.folder import read_folder
from bioevent.formats.jsonl import iter_jsonl

DEVEL = SAMPLE / "devel"


@pytest.fixture(scope="module")
def predicted(sample_run, tmp_path_factory):
    """Predictions for a copy of devel whose gold is unreadable, and which has an empty document."""
    folder = tmp_path_factory.mktemp("predict")
    shutil.copytree(DEVEL, folder / "test")
    for path in (folder / "test").glob("*.a2"):
        path.write_bytes(b"\xff not gold")
    for suffix in (".txt", ".a1"):
        (folder / "test" / f"empty{suffix}").touch()
    run("predict", f"checkpoint={sample_run / 'model.ckpt'}", "input=test", "output=answers", cwd=folder)
    return folder / "answers"


def test_every_document_gets_a_valid_answer_file(predicted):
    assert [answer.id for answer in read_folder(predicted)] == ["empty", *(d.id for d in read_folder(DEVEL))]
    assert (predicted / "empty.a2").read_text() == ""


def test_files_jsonl_and_checkpoint_all_score_as_training_reported(sample_run, predicted, tmp_path):
    run("predict", f"checkpoint={sample_run}", f"input={DEVEL}", "output=answers.jsonl", cwd=tmp_path)
    assert all(
        0 < e.confidence <= 1
        for answer in iter_jsonl(tmp_path / "answers.jsonl")
        for e in answer.events.values()
    )
    with_given_entities = {key: row for key, row in report(sample_run).items() if not key.startswith("entit")}
    for number, source in enumerate(
        [f"predictions={predicted}", "predictions=answers.jsonl", f"checkpoint={sample_run}"]
    ):
        run("evaluate", source, "corpus=sample", f"report={number}.json", cwd=tmp_path)
        assert {"training_overlap": with_given_entities["training_overlap"]} | report(
            tmp_path / f"{number}.json"
        ) == with_given_entities


def test_the_bootstrap_tells_a_real_lead_from_none(predicted, tmp_path):
    run(
        "evaluate",
        "corpus=sample",
        f"predictions={DEVEL}",
        f"baseline={predicted}",
        "report=lead.json",
        cwd=tmp_path,
    )
    lead = report(tmp_path / "lead.json")["comparison"]
    assert lead["difference"] == pytest.approx(100 - lead["baseline_f1"])
    assert 0 < lead["low"] < lead["difference"] < lead["high"]
    assert lead["p_value"] < 0.01
    same = run("evaluate", "corpus=sample", f"predictions={predicted}", f"baseline={predicted}")
    assert "+0.00 (95% interval +0.00 to +0.00; p = 1.000" in same.stdout


def test_scoring_files_and_help_import_no_torch(predicted):
    for arguments in (
        ("evaluate", f"gold={DEVEL}", f"predictions={predicted}"),
        ("train", "--help"),
        ("predict", "--help"),
    ):
        result = run(*arguments, env={"PYTHONPROFILEIMPORTTIME": 1})
        imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
        assert "hydra" in imported
        assert not imported & {"torch", "numpy", "stanza"}


def test_predictions_never_replace_or_join_annotations(sample_run, tmp_path):
    shutil.copytree(DEVEL, tmp_path / "data")
    for output, message in (("data", "already exists"), ("data/new", "is inside")):
        result = run(
            "predict", f"checkpoint={sample_run}", "input=data", f"output={output}", cwd=tmp_path, status=1
        )
        assert message in result.stderr


def test_a_broken_annotation_stops_the_run_before_anything_is_written(sample_run, tmp_path):
    shutil.copytree(DEVEL, tmp_path / "data")
    last = max((tmp_path / "data").glob("*.a1"))
    last.write_text("T1\tProtein 0 99999\tnothing\n")
    result = run("predict", f"checkpoint={sample_run}", "input=data", "output=out", cwd=tmp_path, status=1)
    assert result.stderr.startswith(f"error: data/{last.name}:1: ")
    assert not (tmp_path / "out").exists()


def test_entity_types_that_the_model_does_not_know_are_an_error(sample_run, tmp_path):
    record = {"id": "a", "text": "TRAF2 binds.", "entities": [{"type": "Disease", "start": 0, "end": 5}]}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    result = run(
        "predict", f"checkpoint={sample_run}", "input=in.jsonl", "output=out", cwd=tmp_path, status=1
    )
    assert "1 Disease, but the model knows only Protein" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("predict", "input=x"), 1, "missing checkpoint= and output="),
        (("evaluate", "predictons=x"), 2, "no setting 'predictons'; choose from: checkpoint, predictions"),
        (("evaluate", "predictions=x"), 1, "give gold=PATH"),
        (("evaluate", "corpus=sample", "predictions=."), 1, "holds no .a2"),
        (("evaluate", "corpus=sample", "predictions=.", "rules=ge"), 1, "choose from genia, general"),
        (("embed", "input=nowhere", "output=v.bin"), 1, "nowhere: no such file"),
        (("check", "sample"), 2, "settings are written key=value"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, arguments, status, message):
    (line,) = run(*arguments, cwd=tmp_path, status=status).stderr.splitlines()
    assert message in line
