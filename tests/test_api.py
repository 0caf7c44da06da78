"""The Python API, and the manual page that shows it."""

import doctest
import pickle
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from markup import document, readable
from running import run

import bioevent
from bioevent.corpora.corpus import SAMPLE
from bioevent.mining.table import table_rows

MANUAL = Path(__file__).parents[1] / "docs" / "python.md"
RELEASED = Path(__file__).parent / "released" / "2"


@pytest.mark.slow
def test_the_manual_page_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 15) == (0, True)


def test_importing_reading_and_scoring_need_no_torch():
    code = (
        "import sys, bioevent as b; b.read, b.write, b.Scorer, b.Document; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_event_gives_its_parts_as_objects_also_after_pickling():
    marked = "[T1 Protein IL-4] did not [T3 Regulation affect] [T4 Binding binding] of [T2 Protein STAT6]."
    made = document(marked, "E1 Binding:T4 Theme:T2", "E2 Regulation:T3 Theme:E1 Cause:T1", "M1 Negation E2")
    event = pickle.loads(pickle.dumps(made)).events["E2"]
    assert str(event) == "Regulation[Negation](Cause=IL-4, Theme=Binding(Theme=STAT6))"
    assert (event.trigger.text, event.trigger.start) == ("affect", 13)
    assert [(a.role, a.text, a.filler.type) for a in event.arguments] == [
        ("Theme", "binding", "Binding"),
        ("Cause", "IL-4", "Protein"),
    ]


def test_an_annotation_in_two_documents_reads_each_ones_text():
    first = document("[T1 Protein abc]")
    second = bioevent.Document("other", "xyz", first.annotations)
    assert (first.entities[0].text, second.entities[0].text) == ("abc", "xyz")


@pytest.fixture(scope="module")
def extractor():
    return bioevent.load(RELEASED, "cpu")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (({"text": "A binds B."},), TypeError, "text 1 is a dict"),
        ((Path("a.txt"),), TypeError, r"bioevent\.read\(path\)"),
        ((b"A binds B.",), TypeError, "text 1 is a bytes"),
        ((None,), TypeError, "text 1 is a NoneType"),
        ((pd.DataFrame({"text": ["A"]}),), TypeError, "text 1 is a DataFrame"),
        ((["A", "B"], [(0, 1, "Protein")]), TypeError, "goes with one text"),
        (("A binds", [(0, 1)]), TypeError, "entity 1 is"),
        (("A binds", (0, 1, "Protein")), TypeError, "entity 1 is"),
        (("A binds", [(0, 9, "Protein")]), bioevent.BioeventError, "not within the text's 7"),
        (("A binds", None, 70), bioevent.BioeventError, "from 0 to 1"),
    ],
)
def test_a_wrong_input_is_named(extractor, arguments, error, message):
    with pytest.raises(error, match=message):
        extractor(*arguments)


def test_lightnings_way_to_load_names_ours():
    from bioevent.training.module import JointModule

    with pytest.raises(bioevent.BioeventError, match=r"bioevent\.load\("):
        JointModule.load_from_checkpoint(RELEASED / "model.ckpt")


@pytest.mark.slow
def test_the_api_and_predict_agree_on_renamed_types_and_a_threshold(extractor, tmp_path):
    (tmp_path / "in").mkdir()
    for path in (SAMPLE / "devel").iterdir():
        (tmp_path / "in" / path.name).write_text(path.read_text().replace("\tProtein ", "\tGene "))
    run("predict", f"checkpoint={RELEASED}", "input=in", "output=out.jsonl", "threshold=0.6", cwd=tmp_path)
    answers = extractor(bioevent.read(tmp_path / "in"), threshold=0.6)
    assert list(map(readable, answers)) == list(map(readable, bioevent.read(tmp_path / "out.jsonl")))
    assert 0 < sum(len(a.events) for a in answers) < sum(len(a.events) for a in extractor(answers))
    assert {entity.type for answer in answers for entity in answer.entities} == {"Gene"}


def test_each_sentence_is_encoded_once():
    extractor, tokens = bioevent.load(RELEASED.with_name("1"), "cpu"), []
    lstm = extractor.ensembles[0].first.network.lstm
    lstm.register_forward_hook(lambda layer, inputs, states: tokens.append(len(states)))
    gold = bioevent.read(SAMPLE / "devel")
    assert any(answer.events for answer in extractor(gold))
    assert sum(tokens) == sum(len(s) for d in gold for s in extractor.parser.split(d) if s.entities)


def test_a_document_made_by_hand_is_raw_text_and_the_table_has_plain_names(sample_run):
    extractor = bioevent.load(sample_run)
    answer = extractor(bioevent.Document("123", "IL-4 induces phosphorylation of STAT6."))
    assert (answer.id, [entity.text for entity in answer.entities]) == ("123", ["IL-4", "STAT6"])
    answer = extractor("We saw phosphorylation of STAT<i>6</i>.", entities=[(26, 34, "Protein")])
    assert [row.theme for row in table_rows([answer])] == ["STAT6"]


@pytest.mark.slow
def test_entities_of_a_type_that_the_model_predicts_are_said_to_be_left_out(sample_run, caplog):
    entities = [(0, 5, "Protein"), (16, 23, "Entity"), (29, 36, "Drug")]
    answer = bioevent.load(sample_run)("TRAF2 is in the nucleus, and aspirin too.", entities=entities)
    assert [entity.type for entity in answer.entities if entity.given] == ["Protein", "Drug"]
    assert "left out: 1 Entity" in caplog.text and "plain words: 1 Drug." in caplog.text
