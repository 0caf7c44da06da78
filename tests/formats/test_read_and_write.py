import pytest
from formats.example import BRAT, STANDOFF, TEXT

import bioevent
from bioevent import BioeventError, Document

ONE = Document("one", "Text.")


@pytest.mark.parametrize(("name", "format"), [("d.jsonl", None), ("new/d", None), ("d", "brat")])
def test_what_is_written_reads_back_with_its_answers(save, tmp_path, name, format):
    gold = bioevent.read(str(save(STANDOFF)))
    bioevent.write(iter(gold), tmp_path / name, format)
    assert bioevent.read(tmp_path / name) == gold
    assert bioevent.Scorer().score(gold, bioevent.read(tmp_path / name)).events.gold_matched == 2
    assert (tmp_path / name / "annotation.conf").exists() == (format == "brat")


def test_a_folder_of_json_lines_keeps_its_answers(save, tmp_path):
    [document] = bioevent.read(save(BRAT))
    bioevent.write(document, tmp_path / "d.jsonl")
    assert bioevent.read(tmp_path) == [document]


def test_inputs_without_answers_are_read(save):
    [document] = bioevent.read(save({name: STANDOFF[name] for name in ("d.txt", "d.a1")}))
    assert (len(document.entities), document.events) == (3, {})
    assert bioevent.read(save({"d.txt": TEXT})) == [Document("d", TEXT, raw=True)]


@pytest.mark.parametrize(
    ("path", "message"),
    [("no/such.jsonl", "no such file"), (["a"], "str or Path"), (None, "not None"), ("", "str or Path")],
)
def test_a_wrong_input_is_explained(path, message):
    with pytest.raises(BioeventError, match=message):
        bioevent.read(path)


@pytest.mark.parametrize("name", ["d.jsonl", "d"])
def test_nothing_is_overwritten(tmp_path, name):
    bioevent.write(ONE, tmp_path / name)
    with pytest.raises(BioeventError, match="already exists"):
        bioevent.write(Document("two", "Other."), tmp_path / name)
    assert bioevent.read(tmp_path / name) == [ONE]


@pytest.mark.parametrize("name", ["d.jsonl", "d"])
@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([ONE, ONE], "the id 'one' twice"),
        ([ONE, Document("../up", "")], "cannot name a file"),
        ([ONE, {"id": "two"}], "must be Documents"),
        ("Text.", "not 'Text.'"),
    ],
)
def test_a_failure_leaves_nothing(tmp_path, name, documents, message):
    with pytest.raises(BioeventError, match=message):
        bioevent.write(documents, tmp_path / name)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("net.graphml", None, "cannot write .graphml files; end the name in .csv or .jsonl"),
        ("d.xml", None, "cannot write .xml"),
        ("d", "bioc", "standoff or brat"),
        ("d.jsonl", "brat", "only a folder"),
    ],
)
def test_a_wrong_output_is_explained(tmp_path, name, format, message):
    with pytest.raises(BioeventError, match=message):
        bioevent.write(ONE, tmp_path / name, format)


@pytest.mark.parametrize("name", ["run-0.5", "out.v2", "ge11.devel/"])
def test_a_folders_name_may_have_a_dot(tmp_path, name):
    bioevent.write(ONE, f"{tmp_path}/{name}")
    assert (tmp_path / name / "one.txt").is_file()


@pytest.mark.parametrize(
    "ids",
    [
        ("a", "a.txt/b"),
        ("x/a.a2/b/c", "x/a"),
        ("TP53", "Tp53"),
        ("caf\xe9", "cafe\u0301"),
        ("Annotation.conf/a",),
    ],
)
def test_ids_whose_files_would_collide_are_refused_in_a_folder_alone(tmp_path, ids):
    documents = [Document(id, "Text.") for id in ids]
    with pytest.raises(BioeventError, match="would collide"):
        bioevent.write(documents, tmp_path / "out")
    assert not any(tmp_path.iterdir())
    bioevent.write(documents, tmp_path / "out.jsonl")


def test_ids_that_only_look_alike_are_written(tmp_path):
    ids = ["a", "a.txt", "a/b", "c.txt/d", "c.txt/e"]
    bioevent.write([Document(id, "Text.") for id in ids], tmp_path / "out")
    assert [document.id for document in bioevent.read(tmp_path / "out")] == ids
