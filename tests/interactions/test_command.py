import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from running import run
from sentences import sentence

import bioevent
from bioevent.commands.config import compose_config, to_settings
from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError, Interrupted
from bioevent.interactions import edge_rows, statement_rows
from bioevent.interactions.folder import DRAFTS, FILES
from bioevent.interactions.run import find_interactions
from bioevent.settings import InteractionsSettings

ROOT = Path(__file__).parents[2]
MODEL = f"checkpoint={ROOT / 'tests/released/2'}"
DEVEL = f"input={SAMPLE / 'devel'}"


def find(*overrides):
    return find_interactions(to_settings(compose_config("interactions", overrides), InteractionsSettings))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.slow
def test_annotated_documents_give_the_rows_of_the_python_api_without_torch(tmp_path):
    result = run("interactions", DEVEL, f"output={tmp_path / 'found'}", env={"PYTHONPROFILEIMPORTTIME": 1})
    assert " torch\n" not in result.stderr
    assert sorted(contents(tmp_path / "found")) == sorted(FILES)
    statements = statement_rows(bioevent.read(SAMPLE / "devel"))
    assert f"statements: {len(statements)}," in result.stderr
    assert len(statements) > 10
    for name, rows in (("statements.csv", statements), ("edges.csv", edge_rows(statements))):
        saved = pd.read_csv(tmp_path / "found" / name, keep_default_na=False)
        assert saved.to_dict("records") == [row._asdict() for row in rows]


@pytest.mark.slow
def test_a_model_mines_and_a_stopped_run_goes_on(tmp_path, monkeypatch):
    whole, stopped = tmp_path / "whole", tmp_path / "stopped"
    summary = find(MODEL, DEVEL, "chunk=500", f"output={whole}")
    assert summary.statements > 0
    assert len(bioevent.read(whole / "documents.jsonl")) == summary.documents == 8

    def stop(*_):
        raise Interrupted(2)

    def stop_at_the_second_chunk(summary, chunk):
        summary.documents += stop() if summary.documents else len(chunk.documents)

    stops = {"mining.run.Summary.count": stop_at_the_second_chunk, "interactions.folder.graphml_lines": stop}
    for step, stopping in stops.items():
        with monkeypatch.context() as patch, pytest.raises(Interrupted):
            patch.setattr(f"bioevent.{step}", stopping)
            find(MODEL, DEVEL, "chunk=500", f"output={stopped}")
        assert sorted(path.name for path in stopped.iterdir()) == [
            "documents.jsonl",
            "documents.jsonl.unfinished",
        ]
    with pytest.raises(BioeventError, match="begun with another chunk"):
        find(MODEL, DEVEL, f"output={stopped}")
    (stopped / f"{DRAFTS}killed").mkdir()
    find(MODEL, DEVEL, "chunk=500", f"output={stopped}")
    assert contents(stopped) == contents(whole)
    with pytest.raises(BioeventError, match="already exists"):
        find(MODEL, DEVEL, "chunk=500", f"output={stopped}")


@pytest.mark.slow
def test_a_bad_record_is_skipped_and_mining_passes_on_no_relation_of_the_input(tmp_path):
    entities = [{"id": f"T{n}", "type": "Protein", "start": at, "end": at + 1} for n, at in ((1, 0), (2, 3))]
    arguments = [{"role": "Arg1", "filler": "T1"}, {"role": "Arg2", "filler": "T2"}]
    relations = [{"id": "R1", "type": "Complex_formation", "arguments": arguments, "given": True}]
    record = {"id": "1", "text": "A, B.", "entities": entities, "relations": relations}
    (source := tmp_path / "in.jsonl").write_text(f"{json.dumps(record)}\n{{broken\n")
    summary = find(f"input={source}", f"output={tmp_path / 'read'}")
    assert (summary.statements, summary.skipped) == (1, 1)
    model = f"checkpoint={ROOT / 'tests/released/3'}"  # This text has no trees, and version 2 needs Stanza.
    result = run("interactions", model, f"input={source}", f"output={tmp_path / 'mined'}", status=3)
    assert "documents: 1, statements: 0" in result.stderr


def test_pubtators_relations_keep_the_inputs_identifiers(tmp_path):
    entities = "1\t0\t3\tFoo\tGene\t4193\n1\t11\t14\tBar\tGene\t7157\n"
    source = tmp_path / "in.pubtator"
    source.write_text(f"1|t|Foo lowers Bar.\n1|a|\n{entities}1\tNegative_Correlation\t4193\t7157\n")
    find(f"input={source}", f"output={tmp_path / 'found'}")
    assert "\nMDM2,decreases,TP53," in (tmp_path / "found/edges.csv").read_text(encoding="utf-8")


def test_a_threshold_and_the_types_that_play_no_part(tmp_path):
    documents = [
        sentence("[A] [Pos:raises] [B].", "E1 T2 Cause:T1 Theme:T3", confidence=0.7, id="1"),
        sentence("[A] [Pos:raises] [C].", "E1 T2 Cause:T1 Theme:T3", confidence=0.6, id="2"),
        sentence("[Drug:X] [Pos:raises] [B].", "E1 T2 Cause:T1 Theme:T3", "R1 Likes Arg1:T1 Arg2:T3", id="3"),
    ]
    bioevent.write(documents, source := tmp_path / "in.jsonl")
    summary = find(f"input={source}", f"output={tmp_path / 'a'}", "threshold=0.7")
    assert (summary.statements, summary.unmapped) == (1, {"Drug": 1, "Likes": 1})
    assert find(f"input={source}", f"output={tmp_path / 'b'}", "entity_types={Drug:Protein}").statements == 3


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["input=raw.txt", "output=new"], "has no events or relations; give checkpoint="),
        (["input=missing", "output=new"], "no such file or folder"),
        ([DEVEL, "output=taken"], "already exists"),
        ([DEVEL, "output=raw.txt/"], "already exists"),
        ([DEVEL, "output=new.csv"], "is a folder for statements.csv"),
        ([DEVEL, "output=new", "mapping=missing.yaml"], "give mapping= a small YAML file"),
        ([DEVEL, "output=new", "find_entities=true"], "give checkpoint= too"),
        (["input=taken", "output=taken/new"], "would pass for input"),
    ],
)
def test_a_mistake_is_refused_and_leaves_nothing(overrides, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("raw.txt").write_text("IL-4 induces CD86.\n")
    Path("taken").mkdir()
    Path("taken/notes.txt").write_text("mine")
    with pytest.raises(BioeventError, match=message):
        find(*overrides)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["notes.txt", "raw.txt", "taken"]


@pytest.mark.slow
def test_the_benchmark_counts_right_and_wrong_rows(tmp_path):
    marked, events = (
        "[A1] [Pos:raises] [B1] and [C1].",
        ("E1 T2 Cause:T1 Theme:T3", "E2 T2 Cause:T1 Theme:T4"),
    )
    bioevent.write(sentence(marked, *events, confidence=0.45), tmp_path / "in.jsonl")
    find(f"input={tmp_path / 'in.jsonl'}", f"output={tmp_path / 'found'}")
    (tmp_path / "gold.tsv").write_text("header\ndoc\ta-1\tincreases\tb1\t\t\t\n")
    command = [sys.executable, ROOT / "benchmarks/facts.py", "precision", tmp_path, tmp_path / "found"]
    assert "| 0.40 | 2 | 50.0 | 2 | 50.0 |\n| 0.50 | 0 |" in subprocess.check_output(command, text=True)
    command[2] = "score"
    assert subprocess.check_output(command, text=True) == "precision 50.0, recall 100.0, F1 66.7\n"
