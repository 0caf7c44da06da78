"""The logic of a run, with a model that a regular expression stands in for."""

import json
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from formats.literature import pubmed

from bioevent.annotation.document import Event, Link, Mention, Span
from bioevent.errors import BioeventError
from bioevent.formats.brat import read_copied_types
from bioevent.formats.jsonl import iter_jsonl
from bioevent.mining.job import Job
from bioevent.mining.journal import Journal
from bioevent.model.checkpoint import Checkpoint
from bioevent.model.entity_types import map_entity_types
from bioevent.model.extractor import Extractor


class Killed(BaseException):
    pass


class FirstWord:
    types = ("Protein",)

    def find(self, documents):
        spans = (Span(*re.search(r"\w+", document.text).span()) for document in documents)
        found = (Mention("T1", "Protein", (span,), 0.9, given=True) for span in spans)
        return [
            replace(d, annotations=(entity,), raw=False) for d, entity in zip(documents, found, strict=True)
        ]


class Stub(Extractor):
    """Each protein is bound, and a raw text's first word is one."""

    relation_types = frozenset()

    def __init__(self):
        super().__init__(Checkpoint([], FirstWord()), SimpleNamespace(parse_documents=lambda *_: []))
        self.ensembles, self.seen = True, []

    def detect(self, parsed):
        for document in parsed.documents:
            self.seen.append(document.id)
            proteins = [entity for entity in document.entities if entity.type == "Protein"]
            answers = [Mention("T9", "Binding", (Span(6, 11),))] * bool(proteins)
            answers += [Event(f"E{e.id}", "Binding", "T9", (Link("Theme", e.id),), 0.5) for e in proteins]
            yield replace(document, annotations=(*document.annotations, *answers))


@pytest.fixture(autouse=True)
def model(monkeypatch):
    stub = Stub()

    def load(job, device=None):
        stub.renamed_types = map_entity_types(
            stub.entity_types, job.settings.entity_types or {}, job.settings.same_types
        )
        return stub

    monkeypatch.setattr(Job, "load", load)
    return stub


@pytest.fixture
def source(tmp_path):
    """Writes a record for each entity type; None is a raw record, and "" a broken one."""

    def source(*types):
        lines = [
            json.dumps({"id": id, "text": "TRAF2 binds κB.", "entities": entities}) if type != "" else "{"
            for id, type in enumerate(types)
            for entities in [type and [{"type": type, "start": 0, "end": 5}]]
        ]
        (tmp_path / "in.jsonl").write_text("\n".join(lines))
        return {"input": str(tmp_path / "in.jsonl"), "chunk": 30}

    return source


MIXED = ("Protein", "Cell", "", None, "Gene", "Cell", "", "Protein", None)


@pytest.fixture
def kill(predict, monkeypatch):
    """Ends a run in its nth addition to a file, of which a share has been written."""

    def kill(name, nth, share=0.5, **changes):
        add, calls = Journal.add, iter(range(1, 1000))

        def dying(journal, name, text):
            if next(calls) < nth:
                return add(journal, name, text)
            if share is not None:
                add(journal, name, text[: int(len(text) * share)])
            raise Killed

        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(Journal, "add", dying)
            predict(name, **changes)

    return kill


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "standoff", "brat"])
@pytest.mark.parametrize(("nth", "share"), [(1, None), (1, 0), (2, None), (3, 0.5), (4, 1)])
def test_a_resumed_run_equals_an_unbroken_one(predict, source, kill, model, tmp_path, name, nth, share):
    changes = source(*MIXED) | {"folder_format": "brat" if name == "brat" else None}
    whole = predict(f"whole-{name}", **changes)
    model.seen.clear()
    kill(name, nth, share, **changes)
    assert predict(name, **changes) == whole
    assert not list(tmp_path.rglob("*.unfinished"))
    if nth > 1:
        assert model.seen == ["0", "1", "3", "4", "5", "7", "8"]


def test_a_run_over_pubmed_updates_resumes_and_warns_once(predict, kill, tmp_path, caplog):
    (folder := tmp_path / "pubmed").mkdir()
    old = [(str(id), "TRAF2 binds.\nIt is the old text.") for id in range(1, 6)]
    update = pubmed([("1", "TRAF2 binds.\nNew.")], "<DeleteCitation><PMID>4</PMID></DeleteCitation>")
    for name, content in {"1.xml": pubmed(old), "2.xml": update, "README.txt": "Hello."}.items():
        (folder / name).write_text(content)
    kill("out.jsonl", 2, input=str(folder), chunk=30)
    summary, _ = predict("out.jsonl", input=str(folder), chunk=30)
    documents = list(iter_jsonl(tmp_path / "out.jsonl"))
    assert ([document.id for document in documents], summary.skipped) == (["2", "3", "5", "1"], 0)
    assert documents[-1].text.endswith("New.")
    assert caplog.text.count("README.txt") == 1


def test_bad_records_and_unknown_types_are_counted_and_the_users_types_kept(
    predict, source, tmp_path, caplog
):
    summary, _ = predict("out.jsonl", **source(*MIXED))
    assert (summary.documents, summary.skipped, summary.unusable.entities) == (7, 2, {"Cell": 2})
    assert re.findall(r"in.jsonl:(\d): not JSON", caplog.text) == ["3", "7"]
    assert caplog.text.count("2 Cell") == 1
    found = [(d.entities[0].type, len(d.events)) for d in iter_jsonl(tmp_path / "out.jsonl")]
    assert found[:4] == [("Protein", 1), ("Cell", 0), ("Protein", 1), ("Gene", 1)]


@pytest.mark.parametrize(
    ("overrides", "rows"),
    [
        ((), 1),
        (("entity_types={Cell:Protein}",), 4),
        (("find_entities=true",), 4),
        (("threshold=0.6",), 0),
    ],
)
def test_settings_decide_the_rows(predict, source, overrides, rows):
    _, table = predict("out.csv", *overrides, **source("Cell", "Cell", "Cell", "Gene"))
    assert len(table.splitlines()) == 1 + rows


def test_a_tagger_alone_gives_a_row_for_each_entity(predict, source, model):
    model.ensembles = []
    assert b"\n0,entity,T1,Protein,TRAF2,,False,False,,0.9," in predict("out.csv", **source(None))[1]


def test_a_model_without_a_tagger_needs_some_entities(predict, source, model, caplog):
    model.tagger = None
    with pytest.raises(BioeventError, match="no tagger"):
        predict("out.jsonl", **source(None, None))
    assert predict("out.jsonl", **source("Protein", None, None))[0].documents == 3
    assert "2 document(s) have no entities marked" in caplog.text


@pytest.mark.parametrize(
    ("types", "overrides", "message"),
    [
        (("", ""), (), "in.jsonl:1: not JSON"),
        (("Cell",) * 5, (), "5 Cell, but the model knows only Protein"),
        (("Cell",), ("entity_types={Cell:Protien}",), "maps Cell to Protien"),
        (("Cell",), ("entity_types=Protein",), "write it like"),
    ],
)
def test_a_hopeless_run_writes_nothing(predict, source, tmp_path, types, overrides, message):
    with pytest.raises(BioeventError, match=message):
        predict("out", *overrides, **source(*types))
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


@pytest.mark.parametrize("change", ["input", "checkpoint", "threshold", "start", "end"])
def test_only_the_same_run_is_taken_up(predict, source, kill, tmp_path, change):
    changes, output = source(*MIXED), tmp_path / "out.csv"
    kill("out.csv", 3, **changes)
    if change == "input":
        source("Gene", *MIXED[1:])
    elif change == "checkpoint":
        changes["checkpoint"] = [predict.model] * 2
    elif change == "threshold":
        changes["threshold"] = 0.1
    else:
        output.write_bytes(
            b"mine" + output.read_bytes() if change == "start" else output.read_bytes() + b"mine"
        )
    before = output.read_bytes()
    message = {"start": "has been changed", "end": "did not write"}.get(change, f"another {change}")
    with pytest.raises(BioeventError, match=message):
        predict("out.csv", **changes)
    assert output.read_bytes() == before


def test_deleting_the_output_starts_again_and_a_finished_one_stays(predict, source, kill, tmp_path):
    kill("out.csv", 2, **source(*MIXED))
    (tmp_path / "out.csv").unlink()
    assert predict("out.csv", threshold=0.1, **source("Gene"))[0].documents == 1
    with pytest.raises(BioeventError, match="already exists"):
        predict("out.csv", threshold=0.1, **source("Gene"))


def test_two_runs_cannot_write_one_output(predict, source, tmp_path):
    with (
        Journal(tmp_path / "out", is_folder=True).open({}),
        pytest.raises(BioeventError, match="another run"),
    ):
        predict("out", **source("Gene"))


@pytest.fixture
def project(tmp_path):
    """Writes a brat project, in which `docs/` has one annotated text, and any further files."""

    def project(files):
        annotated = {"docs/a.txt": "TRAF2 binds.", "docs/a.ann": "T1\tProtein 0 5\tTRAF2\n"}
        for name, text in (annotated | files).items():
            (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "project" / name).write_bytes(text.encode())
        return {"input": str(tmp_path / "project" / "docs")}

    return project


def test_texts_that_are_not_annotated_have_their_entities_found(predict, project, caplog):
    texts = {"docs/b.txt": "STAT6 binds.", "docs/b.ann": "", "docs/c.txt": "FOXP3 binds."}
    with caplog.at_level("INFO", "bioevent"):
        summary, files = predict("out", **project(texts | {"docs/README.txt": "About these."}))
    assert (summary.documents, summary.skipped, summary.found["events"]) == (3, 0, 3)
    assert b"STAT6" in files["b.ann"]
    assert b"FOXP3" in files["c.ann"]
    assert caplog.text.count("2 of 3 texts are not annotated") == 1


def test_a_projects_configuration_is_carried_over(predict, project, caplog):
    conf = {
        "annotation.conf": "\ufeff# Ours\r\n[entities]\r\nProtein\r\n",
        "visual.conf": "overruled",
        "docs/visual.conf": "[labels]",
        "docs/tools.conf": "[options]",
        "docs/part/kb_shortcuts.conf": "P Protein",
    }
    _, files = predict("out", **project(conf))
    assert {name: data.decode() for name, data in files.items() if name.endswith(".conf")} == {
        name.removeprefix("docs/"): text for name, text in conf.items()
    }
    assert "annotation.conf lacks Binding" in caplog.text


def test_a_carried_configuration_still_names_the_copied_types(predict, project, tmp_path):
    conf = "[entities]\nProtein\n"
    changes = project({"annotation.conf": conf, "docs/a.ann": "T1\tProtein 0 5\tTRAF2\nA1\tHuman T1\n"})
    _, files = predict("out", **changes)
    assert read_copied_types(tmp_path / "out") == {"Human"}
    assert files["annotation.conf"].decode().partition("\n")[2] == conf
    assert predict("again", input=str(tmp_path / "out"))[1]["annotation.conf"] == files["annotation.conf"]


@pytest.mark.parametrize("format", ["standoff", "brat"])
def test_files_deleted_before_a_resume_are_written_again(predict, source, kill, tmp_path, format):
    changes = source(*MIXED) | {"folder_format": format}
    whole = predict("whole", **changes)
    kill("out", 13, **changes)
    for path in [*(tmp_path / "out").glob("0.*"), tmp_path / "out" / "3.txt"]:
        path.unlink()
    (tmp_path / "out" / "1.txt").write_bytes(edited := whole[1]["1.txt"] + b" More.")
    assert predict("out", **changes) == (whole[0], whole[1] | {"1.txt": edited})


def test_a_record_whose_files_would_collide_is_skipped_in_a_folder(predict, tmp_path, caplog):
    records = (json.dumps({"id": id, "text": "TRAF2 binds."}) for id in ("a", "a.txt/b", "A", "c"))
    (tmp_path / "in.jsonl").write_text("\n".join(records))
    summary, files = predict("out", input=str(tmp_path / "in.jsonl"))
    assert (summary.skipped, {name[0] for name in files}) == (2, {"a", "c"})
    assert "'a.txt/b' would collide with those of 'a'" in caplog.text
    assert predict("out.jsonl", input=str(tmp_path / "in.jsonl"))[0].documents == 4


def test_a_skipped_file_is_reported_once(predict, source, tmp_path, caplog):
    source("Protein")
    (tmp_path / "data").mkdir()
    (tmp_path / "in.jsonl").rename(tmp_path / "data" / "in.jsonl")
    (tmp_path / "data" / "README.txt").write_text("About these.")
    predict("out.jsonl", input=str(tmp_path / "data"))
    assert caplog.text.count("README.txt") == 1
