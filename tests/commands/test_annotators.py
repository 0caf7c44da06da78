"""`evaluate` and `view` on two annotators' brat folders."""

import re

import pytest
from running import call, report

from bioevent.errors import BioeventError

TEXT = "TRAF2 shows direct binding to CD40."
PROTEINS = "T1\tProtein 0 5\tTRAF2\nT2\tProtein 30 34\tCD40\n"
EVENT = "E1\tBinding:T3 Theme:T1 Theme2:T2\n"
SHORT, LONG = "T3\tBinding 19 26\tbinding\n", "T3\tBinding 12 26\tdirect binding\n"
FOLDERS = {
    "anna": {
        "same": PROTEINS + SHORT + EVENT,
        "other": PROTEINS + SHORT + EVENT,
        "hers": PROTEINS,
        "late": PROTEINS,
    },
    "ben": {
        "same": PROTEINS + LONG + EVENT,
        "other": "T7\tProtein 0 5\tTRAF2\n",
        "his": PROTEINS,
        "late": "",
    },
}


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for annotator, documents in FOLDERS.items():
        (tmp_path / annotator).mkdir()
        for name, lines in documents.items():
            (tmp_path / annotator / f"{name}.txt").write_text(TEXT)
            (tmp_path / annotator / f"{name}.ann").write_text(lines)


def test_agreement_is_by_type_on_the_documents_that_both_have_annotated(tmp_path, capsys, caplog):
    call("evaluate", "annotators=[anna,ben]", "report=agreement.json")
    assert report(tmp_path / "agreement.json")["documents"] == 2
    table = capsys.readouterr().out
    assert re.search(r"\nBinding +2 +1 +1 +1 +66.67\n.*\nProtein +4 +3 +3 +3 +85.71\n", table, re.DOTALL)
    assert "Left out 3 document(s) that only one has annotated: hers, his, late" in caplog.text
    call("evaluate", "annotators=[anna,ben]", "match=strict")
    assert re.search(r"\nBinding +2 +0 +1 +0 +0.00\n", capsys.readouterr().out)


def test_the_order_of_the_annotators_makes_no_difference(tmp_path):
    """Ben's trigger is too long to match Anna's, although hers lies within his."""
    lines = PROTEINS + "T3\tBinding 6 26\tshows direct binding\n" + EVENT
    (tmp_path / "ben" / "other.ann").write_text(lines)
    call("evaluate", "annotators=[anna,ben]", "report=1.json")
    call("evaluate", "annotators=[ben,anna]", "report=2.json")
    assert [report(tmp_path / f"{n}.json")["events"]["f1"] for n in (1, 2)] == [pytest.approx(200 / 3)] * 2


def test_view_draws_the_disagreements(tmp_path):
    call("view", "annotators=[anna,ben]", "output=both.html")
    page = (tmp_path / "both.html").read_text("utf-8")
    assert "events 66.67, entities 85.71" in page
    assert (page.count('"verdict":"missed"'), page.count('"verdict":"spurious"')) == (2, 0)
    assert '"id":"other"' in page and '"id":"hers"' not in page


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["annotators=anna"], "takes two folders"),
        (["annotators=[anna,ben]", "gold=anna"], "leave out gold="),
        (["annotators=[anna,ben]", "corpus.pattern=h*"], "no document of the same name"),
        (["annotators=[anna,ben]"], "different texts of same"),
        (["gold=ge11", "predictions=ben"], "write corpus=ge11"),
        (["gold=anna", "split=train", "predictions=ben"], "split= chooses a part of corpus=NAME"),
        (["corpus=sample", "split=test", "predictions=ben"], "corpus=sample has no test split"),
    ],
)
@pytest.mark.parametrize("command", [["evaluate"], ["view", "output=out.html"]])
def test_both_commands_explain_a_mistake_alike(tmp_path, command, overrides, message):
    (tmp_path / "ben" / "same.txt").write_text(f"{TEXT} It does.")
    with pytest.raises(BioeventError, match=message):
        call(*command, *overrides)
