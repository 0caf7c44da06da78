"""`compare` on run folders written here, and the uses of a real run's folder."""

import csv
import json
import re
import shutil

import pytest
import yaml
from running import call, report

from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.experiments.runs import save_answers
from bioevent.scoring.counts import Counts, Tally
from bioevent.scoring.report import Report


def write_run(folder, right, seed=1, type="Binding", documents=20, **settings):
    """Each document has 10 gold events and 10 answers, so F1 is 10 times `right`."""
    counts = {f"doc{number}": Counts(10, right, 10, right) for number in range(documents)}
    scores = Report(
        "genia", 1, "approximate", Tally({type: sum(counts.values(), Counts())}), documents, 0, False
    )
    save_answers(folder, [], counts)
    (folder / "report.json").write_text(json.dumps({"corpus": "ge11", "split": "devel", **scores.to_dict()}))
    config = {"seed": seed, "output": str(folder), "event_type": "all", "model": {"size": 8} | settings}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return folder


def compared(folder, runs):
    call("compare", f"runs={runs}", f"output={folder / 'table.csv'}")
    with (folder / "table.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_sweep_is_grouped_by_the_settings_that_differ(tmp_path, capsys):
    for job, (size, seed, right) in enumerate([(8, 1, 4), (8, 2, 5), (16, 1, 7), (16, 2, 8)], 8):
        write_run(tmp_path / "sweep" / f"{job}-all", right, seed, size=size)
    first, second = compared(tmp_path, tmp_path / "sweep")
    assert list(first)[:2] == ["model.size", "scored_on"]
    assert [first[key] for key in ("model.size", "runs", "f1", "f1_sd", "p_value")] == [
        "8",
        "2",
        "45.0",
        "7.0711",
        "",
    ]
    assert [float(second[key]) for key in ("Binding_f1", "difference", "low", "high")] == [75, 30, 20, 40]
    assert float(second["p_value"]) < 0.01
    text = capsys.readouterr().out
    assert re.search(r"#2 +16 +2 .* 75.00 ± 7.07 +\+30.00 +\+20.00 to \+40.00 +0.001\n", text)
    assert re.search(r"Binding +45.00 ± 7.07 +75.00 ± 7.07\n", text)


def test_a_lucky_seed_is_no_significant_gain(tmp_path):
    for job, (size, seed, right) in enumerate([(8, 1, 5), (8, 2, 5), (16, 1, 4), (16, 2, 8)]):
        write_run(tmp_path / str(job), right, seed, size=size)
    _, second = compared(tmp_path, tmp_path)
    assert (float(second["difference"]), float(second["p_value"]) > 0.3) == (10, True)


def test_runs_with_the_same_settings_and_seed_are_not_averaged(tmp_path):
    before, after = write_run(tmp_path / "before", 4), write_run(tmp_path / "after", 6)
    rows = compared(tmp_path, f"[{before},{after},{before}]")
    assert [(row["first run"], row["f1"]) for row in rows] == [(str(before), "40.0"), (str(after), "60.0")]


def test_other_gold_and_older_runs_are_listed_without_a_test(tmp_path, capsys, caplog):
    write_run(tmp_path / "a", 4)
    write_run(tmp_path / "b", 6, seed=2, documents=5)
    (write_run(tmp_path / "c", 6, size=3) / "document-counts.csv").unlink()
    (write_run(tmp_path / "d", 6) / "report.json").rename(tmp_path / "d" / "train.log")
    assert [(row["runs"], row["p_value"]) for row in compared(tmp_path, tmp_path)] == [("1", "")] * 3
    assert re.search(r"#2 is not tested.*other gold.*\n#3 is not tested.*0\.2\.0", capsys.readouterr().out)
    assert "d, which has not finished" in caplog.text


def test_runs_of_different_corpora_are_not_headed_as_one(tmp_path, capsys):
    write_run(tmp_path / "a", 4)
    report = write_run(tmp_path / "b", 6) / "report.json"
    report.write_text(json.dumps(json.loads(report.read_text()) | {"corpus": "other"}))
    compared(tmp_path, tmp_path)
    heading, *_, notes = capsys.readouterr().out.split("\n\n")
    assert "scored differently" in heading and "#2: Events of other devel" in notes


def test_the_users_text_stays_text(tmp_path):
    write_run(tmp_path / "a", 4, type="Gene_expression", name="=1+1", rate=0.5)
    write_run(tmp_path / "b", 6, type="Gene_expression", name=r"5% & \input{x}", rate=1)
    assert compared(tmp_path, tmp_path)[0].items() >= {"model.name": "'=1+1", "model.rate": "0.5"}.items()
    call("compare", f"runs={tmp_path}", f"output={tmp_path / 'table.tex'}")
    latex = (tmp_path / "table.tex").read_text("ascii")
    assert r"\#2 & 5\% \& \textbackslash{}input\{x\} & 1 & 1 & 60.00" in latex
    assert r"Gene\_expression & 40.00 & 60.00 \\" in latex


@pytest.mark.parametrize(
    ("runs", "output", "message"),
    [
        ("nowhere", "t.csv", "nowhere: no such file"),
        ("[]", "t.csv", "names no run"),
        ("damaged", "t.csv", "damaged: .* is not as the run wrote it"),
        ("run", "t.xlsx", r"one of: \.txt, \.csv, \.tex"),
        ("run", "run/document-counts.csv", "already exists"),
    ],
)
def test_mistakes_are_explained(tmp_path, monkeypatch, runs, output, message):
    monkeypatch.chdir(tmp_path)
    write_run(tmp_path / "run", 4)
    (write_run(tmp_path / "damaged", 4) / "report.json").write_text("{")
    with pytest.raises(BioeventError, match=message):
        call("compare", f"runs={runs}", f"output={output}")


def test_a_runs_folder_stands_for_its_predictions(tiny_run, tmp_path):
    f1 = report(tiny_run)["events"]["f1"]
    assert float(compared(tmp_path, tiny_run)[0]["f1"]) == pytest.approx(f1, abs=1e-4)
    call("evaluate", "corpus=sample", f"predictions={tiny_run}", f"report={tmp_path / 'run.json'}")
    assert report(tmp_path / "run.json") == {k: v for k, v in report(tiny_run).items() if "entit" not in k}
    perfect = f"predictions={SAMPLE / 'devel'}"
    call("evaluate", "corpus=sample", perfect, f"baseline={tiny_run}", f"report={tmp_path / 'lead.json'}")
    assert report(tmp_path / "lead.json")["comparison"]["baseline_f1"] == f1
    drawn = (f"gold={SAMPLE / 'devel'}", "rules=genia", "task=1", f"predictions={tiny_run}")
    call("view", *drawn, f"output={tmp_path / 'errors.html'}")
    assert f"events {f1:.2f}" in (tmp_path / "errors.html").read_text("utf-8")


def test_a_run_of_one_type_is_scored_on_that_type(tiny_run, tmp_path):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    config = yaml.safe_load((run / "config.yaml").read_text()) | {"event_type": "Binding"}
    (run / "config.yaml").write_text(yaml.safe_dump(config))
    call("evaluate", "corpus=sample", f"predictions={run}", f"report={tmp_path / 'run.json'}")
    assert list(report(tmp_path / "run.json")["types"]) == ["Binding"]
    with pytest.raises(BioeventError, match="with event_type=Binding"):
        call("evaluate", "corpus=sample", f"predictions={tiny_run}", f"baseline={run}")
    (run / "predictions.jsonl").unlink()
    with pytest.raises(BioeventError, match="has saved no predictions; make some with predict"):
        call("evaluate", "corpus=sample", f"predictions={run}")
