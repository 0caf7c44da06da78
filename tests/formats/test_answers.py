import json

import pytest
from formats.example import A1, A2, STANDOFF, given_ids

from bioevent.annotation.document import Document
from bioevent.errors import InputError
from bioevent.formats.folder import read_answers, read_folder
from bioevent.formats.jsonl import to_record


@pytest.fixture
def gold(save):
    return read_folder(save(STANDOFF | {"e.txt": "Nothing.", "e.a1": "", "e.a2": ""}))


@pytest.mark.parametrize(
    "files",
    [
        {"d.a2": A2},
        {"d.a2": A2.replace("\tinhibits", "").replace("\tPhosphorylation\n", "\twrong\n")},
        {"d.a2": A2, "e.a1": ""},
        {"d.ann": A1 + A2},
        STANDOFF,
    ],
)
def test_answers_take_the_gold_text(save, gold, files):
    assert read_answers(save(files), gold) == {"d": gold[0]}


def test_an_answer_may_bring_its_own_entities(save, gold):
    answers = read_answers(save({"d.a1": "T7\tProtein 33 38\tTRAF2\n", "d.a2": ""}), gold)
    assert given_ids(answers["d"]) == ["T7"]


def test_a_brat_answer_follows_gold_in_what_is_given(save):
    site = "T6\tEntity 8 13\tstudy\n"
    gold = read_folder(save(STANDOFF | {"d.a2": A2 + site}))
    assert read_answers(save({"d.ann": A1 + A2 + site}), gold) == {"d": gold[0]}


def test_an_answer_event_may_differ_from_its_trigger_in_type(save, gold):
    assert read_answers(save({"d.a2": A2 + "E3\tBinding:T4\n"}), gold)["d"].events["E3"].type == "Binding"


def test_answers_without_gold_get_one_warning(save, gold, caplog):
    assert list(read_answers(save({"d.a2": A2, "x.a2": "?", "y.a2": "?"}), gold)) == ["d"]
    assert [record.getMessage().count("ignored 2 answer") for record in caplog.records] == [1]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no .a2 or .ann files"),
        ({"x.a2": ""}, "no answer matches a gold document"),
        ({"d.a2": "", "d.ann": ""}, "annotates the same text"),
        ({"d.a2": "T1\tBinding 0 5\tx"}, "d.a2:1: T1 is already defined in the gold document"),
        ({"d.a2": "T9\tBinding 0 500\tx"}, "outside the text"),
    ],
)
def test_unusable_answers_are_refused(save, gold, files, message):
    with pytest.raises(InputError, match=message):
        read_answers(save(files), gold)


def test_json_lines_answers_must_be_of_the_gold_text(gold, tmp_path):
    path, record = tmp_path / "answers.jsonl", to_record(gold[0])
    path.write_text(json.dumps(record))
    assert read_answers(path, gold) == {"d": gold[0]}
    path.write_text(json.dumps(record | {"text": " " + record["text"]}))
    with pytest.raises(InputError, match="differs from the gold"):
        read_answers(path, gold)


def test_answers_whose_offsets_count_other_line_endings_are_refused(tmp_path):
    gold = Document("doc", "Title\nmade, lost and bound")
    lines = "T1\tA 7 11\tmade\nT2\tA 13 17\tlost\nT3\tA 18 21\tand\n"
    (tmp_path / "doc.a2").write_text(lines)
    with pytest.raises(InputError, match=r"doc\.a2:1: most quotes are elsewhere"):
        read_answers(tmp_path, [gold])


def test_a_record_that_lacks_only_golds_last_newline_can_be_scored(tmp_path):
    (tmp_path / "answers.jsonl").write_text(json.dumps({"id": "d", "text": "Nothing."}))
    assert read_answers(tmp_path / "answers.jsonl", [Document("d", "Nothing.\n")])["d"].text == "Nothing.\n"
