import subprocess
import sys

import pytest
from formats.example import A1, A2, BRAT, STANDOFF, TEXT, given_ids

import bioevent
from bioevent.annotation.document import Document, Event, Link, Mention, Normalization, Span
from bioevent.errors import InputError
from bioevent.formats.brat import AnnotationConf
from bioevent.formats.folder import (
    check_folder,
    folder_format,
    iter_folder,
    read_answers,
    read_folder,
    write_document,
)


def test_a_document_is_read(save):
    folder = save(STANDOFF)
    [document] = read_folder(folder)
    assert (document.id, document.text, document.source) == ("d", TEXT, folder / "d.txt")
    assert document.mentions["T2"] == Mention("T2", "Protein", (Span(33, 38),), given=True)
    arguments = (Link("Theme", "T3"), Link("Cause", "E1"))
    assert document.events["E2"] == Event("E2", "Negative_regulation", "T5", arguments)
    assert read_folder(save(BRAT)) == [document]


def test_ids_are_sorted_paths_and_other_files_are_ignored(save, caplog):
    ids = ["a/2.1 Results", "b", "c/d/e"]
    files = {id + name[1:]: content for id in ids for name, content in STANDOFF.items()}
    others = ["._b.txt", "._b.a1", ".ipynb_checkpoints/b.a2", "b.json", "README", "README.txt", "LICENSE.txt"]
    folder = save(files | dict.fromkeys(others, b"\xff"))
    assert [document.id for document in read_folder(folder)] == ids
    assert not caplog.records
    assert [document.id for document in read_folder(folder, pattern="2.*")] == ids[:1]


def test_linked_folders_are_read_once(save):
    folder = save({})
    (folder / "part").symlink_to(save(STANDOFF))
    (folder / "loop").symlink_to(folder)
    assert [document.id for document in read_folder(folder)] == ["part/d"]


def test_reading_is_lazy(save):
    documents = iter_folder(save(STANDOFF | {"e.txt": "", "e.a2": "nonsense"}))
    assert next(documents).id == "d"
    with pytest.raises(InputError):
        next(documents)


@pytest.mark.parametrize("files", [STANDOFF | {"d.a2": b"\xff"}, BRAT])
def test_prediction_sees_only_what_is_given(save, files):
    [document] = read_folder(save(files), answers=False)
    assert [annotation.id for annotation in document.annotations] == ["T1", "T2", "T3"]


@pytest.mark.parametrize(
    ("options", "also_given"),
    [({}, []), ({"answers": False}, ["A1", "R1"]), ({"given_types": ["Protein", "R"]}, ["R1"])],
)
def test_brat_relations_and_attributes_are_answers_but_other_lines_are_given(save, options, also_given):
    extra = (
        "*\tEquiv T1 T2\nN1\tRef T1 DB:1\tx\n#1\tNote T1\tx\nA1\tHuman T1\n#2\tNote T4\tx\nR1\tR A:T1 B:T2\n"
    )
    [document] = read_folder(save(BRAT | {"d.ann": A1 + A2 + extra}), **options)
    assert given_ids(document) == ["T1", "T2", "T3", "*", "N1", "#1", *also_given]


@pytest.mark.parametrize("answers", [True, False])
def test_an_unused_trigger_is_no_entity(save, answers):
    folder = save(BRAT | {"a.txt": TEXT, "a.ann": A1 + A2.splitlines()[0]})
    assert given_ids(read_folder(folder, answers=answers)[0]) == ["T1", "T2", "T3"]


@pytest.mark.parametrize("name", ["d.a1", "d.ann"])
def test_given_types_narrow_what_is_given(save, name):
    extra = "T6\tEntity 8 13\tstudy\n*\tEquiv T1 T6\nA1\tOdd T6\n#1\tNote A1\tx\n"
    files = STANDOFF if name == "d.a1" else BRAT
    [document] = read_folder(save(files | {name: files[name] + extra}), given_types=["Protein"])
    assert given_ids(document) == ["T1", "T2", "T3"]
    assert "T6" in document.mentions


@pytest.mark.parametrize(
    ("files", "answers", "message"),
    [
        ({}, True, "holds no documents"),
        ({"d.txt": TEXT}, True, "none of its 1 text.* is annotated; put their annotations"),
        ({"d.txt": TEXT, "d.ann": ""}, True, "none of its 1 text.*keep_empty=true"),
        ({"d.txt": TEXT, "d.a1": A1}, True, "no gold annotations"),
        (STANDOFF | {"e.txt": TEXT, "e.a1": A1}, True, "e.txt: e.a2 is missing"),
        (STANDOFF | {"e.a1": A1}, False, "e.a1: its text, e.txt, is missing"),
        (STANDOFF | BRAT, True, "d.ann: d.a1 annotates the same text"),
    ],
)
def test_a_wrong_folder_is_refused_before_any_reading(save, files, answers, message):
    with pytest.raises(InputError, match=message):
        iter_folder(save(files), answers=answers)


@pytest.mark.parametrize(("name", "message"), [("nowhere", "no such folder"), ("d.txt", "not a folder")])
def test_a_wrong_path_is_refused(save, name, message):
    with pytest.raises(InputError, match=message):
        read_folder(save(STANDOFF) / name)
    assert message in check_folder(save(STANDOFF) / name)[1][0].cause


def test_a_broken_link_is_named(save):
    folder = save({"d.txt": TEXT})
    (folder / "d.ann").symlink_to(folder / "gone")
    with pytest.raises(InputError, match=r"d\.ann: cannot be read"):
        read_folder(folder)


def test_check_lists_every_problem_and_keeps_the_sound_documents(save):
    broken = {"a.txt": TEXT, "a.a1": "T1 Protein\n", "a.a2": "M1\tNegation E9\n\nA1\tHuman T1\n?\n"}
    documents, problems = check_folder(save(STANDOFF | broken | {"b.a2": "", "c.txt": TEXT, "c.a1": A1}))
    assert [document.id for document in documents] == ["d"]
    places = [(problem.path.name, problem.line) for problem in problems]
    assert places == [("a.a1", 1), ("a.a2", 1), ("a.a2", 4), ("b.a2", None), ("c.txt", None)]


def test_check_accepts_a_test_split(save):
    documents, problems = check_folder(save({"d.txt": TEXT, "d.a1": A1}))
    assert (len(documents), problems) == (1, [])


def test_folder_format(save):
    assert (folder_format(save(STANDOFF)), folder_format(save(BRAT))) == ("standoff", "brat")


def test_empty_files_are_written(tmp_path):
    write_document(tmp_path, Document("a/b.1", "text"), "standoff")
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == ["b.1.a1", "b.1.a2", "b.1.txt"]


def test_writing_neither_overwrites_nor_leaves_half_a_document(save):
    folder = save({"d.a2": "precious"})
    with pytest.raises(InputError, match=r"d\.a2: already exists"):
        write_document(folder, Document("d", TEXT), "standoff")
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"d.a2": "precious"}


def test_writing_stays_inside_the_folder(tmp_path):
    with pytest.raises(InputError, match="cannot name a file"):
        write_document(tmp_path / "out", Document("../d", TEXT), "brat")


def test_annotation_conf_covers_every_document(save, tmp_path):
    extra = (
        "T6\tBinding 8 13\tstudy\nE3\tBinding:T6 Theme:T1 Theme2:T2\nT7\tGrowth 8 13\tstudy\nE4\tGrowth:T7\n"
        "*\tEquiv T1 T2\nR1\tAlias Arg1:T1 Arg2:T2\nA1\tCertainty E1 High\nA2\tCertainty E3 Low\n"
    )
    conf = AnnotationConf()
    for document in read_folder(save(BRAT | {"e.txt": TEXT, "e.ann": A1 + A2 + extra})):
        conf.add(document)
    conf.write(tmp_path)
    assert (tmp_path / "annotation.conf").read_text().splitlines() == [
        "[entities]",
        "Protein",
        "",
        "[relations]",
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        "Alias\tArg1:Protein, Arg2:Protein",
        "Equiv\tArg1:Protein, Arg2:Protein, <REL-TYPE>:symmetric-transitive",
        "",
        "[events]",
        "Binding\tTheme*:Protein",
        "Growth",
        "Negative_regulation\tCause?:Phosphorylation, Theme?:Protein",
        "Phosphorylation\tTheme?:Protein",
        "",
        "[attributes]",
        "Certainty\tArg:Binding|Phosphorylation, Value:High|Low",
        "Speculation\tArg:Negative_regulation",
    ]


def test_reading_imports_nothing_heavy():
    code = "import sys, bioevent.formats.folder; assert not {'torch', 'numpy', 'hydra'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_answers_are_read_from_a_rel_file_too(save):
    rel = "T6\tEntity 8 13\tstudy\nR1\tProtein-Component Arg1:T1 Arg2:T6\n"
    folder = save({"d.txt": TEXT, "d.a1": A1, "d.rel": rel})
    [document] = gold = bioevent.read(folder)
    assert str(document.relations["R1"]) == "Protein-Component(Arg1=TNF-α, Arg2=study)"
    assert given_ids(document) == ["T1", "T2", "T3"]
    assert read_answers(save({"d.rel": rel}), gold) == {"d": document}
    [both] = read_folder(save(STANDOFF | {"d.rel": rel}))
    assert (len(both.events), len(both.relations)) == (2, 1)
    assert read_folder(save(STANDOFF | {"d.rel": b"\xff"}), answers=False) == [document.without_answers()]


@pytest.mark.parametrize("name", ["out.jsonl", "out"])
def test_an_event_without_a_trigger_is_a_relation(save, tmp_path, name):
    lines = "R1\tNear A:T1 B:T2\nE1\tBinds_To Agent:T2 Target:T3\nM1\tNegation E1\n"
    [document] = read_folder(save(STANDOFF | {"d.a2": lines}))
    assert not document.events
    assert str(document.relations["R2"]) == "Binds_To[Negation](Agent=TRAF2, Target=CD40)"
    bioevent.write(document, tmp_path / name)
    assert set(bioevent.read(tmp_path / name)[0].annotations) == set(document.annotations)


def test_a_normalization_is_read_as_the_later_shared_tasks_write_it(save):
    [document] = read_folder(save(STANDOFF | {"d.a2": "N1\tOntoBiotope Annotation:T1 Referent:OBT:01\n"}))
    assert document.select(Normalization) == (Normalization("N1", "OntoBiotope", "T1", "OBT:01", ""),)


@pytest.mark.parametrize(
    ("type", "reference", "written"),
    [
        ("Reference", "7157", "Gene:7157"),
        ("Reference", "MESH:D1", "MESH:D1"),
        ("Taxon", "9606", "Taxon:9606"),
    ],
)
def test_a_written_normalization_names_a_database(tmp_path, type, reference, written):
    annotations = Mention("T1", "Gene", (Span(0, 3),)), Normalization("N1", type, "T1", reference, "")
    write_document(tmp_path, Document("d", "p53", annotations), "brat")
    assert (tmp_path / "d.ann").read_text().splitlines()[1] == f"N1\t{type} T1 {written}\t"
