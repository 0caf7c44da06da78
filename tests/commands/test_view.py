import pytest
from drawn import ANSWER, GOLD
from markup import document
from running import run

from bioevent import limits
from bioevent.commands.config import compose_config, to_settings
from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.formats.folder import write_document
from bioevent.formats.jsonl import format_record
from bioevent.settings import ViewSettings
from bioevent.view import main


def view(folder, *overrides, output="out.html"):
    main(to_settings(compose_config("view", [f"output={folder / output}", *overrides]), ViewSettings))
    return (folder / output).read_text("utf-8")


def test_a_named_corpus_is_compared_by_its_own_rules_without_torch(tmp_path):
    arguments = ("corpus=sample", f"predictions={SAMPLE / 'devel'}", f"output={tmp_path / 'out.html'}")
    imports = run("view", *arguments, env={"PYTHONPROFILEIMPORTTIME": 1}).stderr
    assert "bioevent.pages" in imports and "torch" not in imports
    assert "events 100.00 (genia rules, task 1, approximate" in (tmp_path / "out.html").read_text("utf-8")


def test_json_lines_are_drawn_with_their_events_and_scored_as_asked(tmp_path):
    for name, each in (("gold", GOLD), ("answers", ANSWER)):
        (tmp_path / f"{name}.jsonl").write_text(format_record(each), "utf-8")
    gold, answers = f"input={tmp_path / 'gold.jsonl'}", f"predictions={tmp_path / 'answers.jsonl'}"
    assert '"kind":"event","type":"Binding"' in view(tmp_path, gold)
    compared = view(tmp_path, gold, answers, "match=strict", output="errors.html")
    assert "events 33.33, relations 66.67, attributes 0.00 (general rules, task 2, strict" in compared


def test_a_test_split_is_drawn_but_cannot_be_gold(tmp_path):
    write_document(tmp_path / "test", GOLD, "standoff")
    (tmp_path / "test/doc.a2").unlink()
    assert '"text":"TRAF2"' in view(tmp_path, f"input={tmp_path / 'test'}")
    with pytest.raises(BioeventError, match="holds no gold"):
        view(tmp_path, f"input={tmp_path / 'test'}", f"predictions={SAMPLE}", output="errors.html")


def test_the_other_formats_are_drawn_with_their_entities(tmp_path):
    (tmp_path / "one.pubtator").write_text("7|t|TRAF2 binds.\n7|a|It does.\n7\t0\t5\tTRAF2\tGene\t7186\n")
    assert '"text":"TRAF2"' in view(tmp_path, f"input={tmp_path / 'one.pubtator'}")


def test_a_file_is_never_overwritten(tmp_path):
    (tmp_path / "out.html").write_text("mine")
    with pytest.raises(BioeventError, match="already exists"):
        view(tmp_path, "corpus=sample")
    assert (tmp_path / "out.html").read_text() == "mine"


def test_too_much_is_refused_without_reading_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGE_ANNOTATIONS", 3)
    (tmp_path / "many.jsonl").write_text(f"{format_record(GOLD).strip()}\nnot JSON\n", "utf-8")
    with pytest.raises(BioeventError, match=r"too large for one page.* 3 annotations"):
        view(tmp_path, f"input={tmp_path / 'many.jsonl'}")
    assert not (tmp_path / "out.html").exists()


@pytest.mark.parametrize(
    ("overrides", "output", "message"),
    [
        ([], "out.html", "nothing to draw"),
        (["corpus=sample"], "out.png", "ends in .html"),
        (["corpus=sample", "rules=mine"], "out.html", "choose from genia, general"),
        (["input=no/such/folder"], "out.html", "no/such/folder"),
    ],
)
def test_mistakes_are_explained(tmp_path, overrides, output, message):
    with pytest.raises(BioeventError, match=message):
        view(tmp_path, *overrides, output=output)


def test_events_are_not_scored_against_gold_of_relations_alone(tmp_path):
    text, relation = "[T1 Protein A] {} [T2 Protein B].", "R1 Binds Arg1:T1 Arg2:T2"
    gold = document(text.format("binds"), relation)
    answer = document(text.format("[T3 Binding binds]"), relation, "E1 Binding:T3 Theme:T1")
    for name, each in (("gold", gold), ("answers", answer)):
        (tmp_path / f"{name}.jsonl").write_text(format_record(each), "utf-8")
    page = view(tmp_path, f"gold={tmp_path / 'gold.jsonl'}", f"predictions={tmp_path / 'answers.jsonl'}")
    assert "F1: relations 100.00 (" in page
