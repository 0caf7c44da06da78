import json
import re
from pathlib import Path

import pytest
from formats.example import given_ids

from bioevent.annotation.document import Document, Mention, Span
from bioevent.errors import InputError
from bioevent.formats.jsonl import check_jsonl, iter_jsonl, to_record

ENTITY = {"type": "Protein", "start": 0, "end": 4}
MINIMAL = {"id": "d", "text": "CD40\u2028binds", "entities": [ENTITY]}
DOCUMENT = Document("d", MINIMAL["text"], (Mention("T1", "Protein", (Span(0, 4),), given=True),))

# Frozen: every later release must read this record.
VERSION_1 = """{"format_version": 1, "id": "a/b", "text": "IL-2 and -4 bind",
"entities": [{"id": "T1", "type": "Protein", "start": 0, "end": 4, "text": "IL-2"},
  {"id": "T2", "type": "Protein", "start": 0, "end": 11, "text": "IL -4",
   "spans": [{"start": 0, "end": 2}, {"start": 9, "end": 11}]}],
"mentions": [{"id": "T3", "type": "Binding", "start": 12, "end": 16, "text": "bind"}],
"events": [{"id": "E1", "type": "Binding", "trigger": "T3", "confidence": 0.5,
  "arguments": [{"role": "Theme", "filler": "T1"}, {"role": "Theme2", "filler": "T2"}]}],
"relations": [{"id": "R1", "type": "Kin",
  "arguments": [{"role": "Arg1", "filler": "T1"}, {"role": "Arg2", "filler": "T2"}]}],
"attributes": [{"id": "M1", "type": "Negation", "target": "E1"},
  {"id": "A1", "type": "Species", "target": "T1", "value": "Human", "given": true}],
"equivalences": [{"type": "Equiv", "members": ["T1", "T2"]}],
"normalizations": [{"id": "N1", "type": "Reference", "target": "T1", "reference": "DB:1", "text": "IL2"}],
"notes": [{"id": "#1", "type": "AnnotatorNotes", "target": "E1", "text": "unsure"}]}"""


@pytest.fixture
def read(save):
    return lambda content, **options: list(iter_jsonl(save({"d.jsonl": content}) / "d.jsonl", **options))


@pytest.mark.parametrize("layout", ["{}", "{}\n", "\ufeff{}\r\n", "\n\n{}  \n \n"])
def test_a_minimal_record(read, layout):
    assert read(layout.format(json.dumps(MINIMAL | {"journal": float("nan")}, ensure_ascii=False))) == [
        DOCUMENT
    ]


def test_whole_numbers_may_have_a_point(read):
    [document] = read(json.dumps(MINIMAL | {"entities": [ENTITY | {"end": 4.0}]}))
    assert document.quote(document.entities[0]) == "CD40"


def test_version_1_is_read_and_written_unchanged(read):
    [document] = read(VERSION_1.replace("\n", ""))
    assert given_ids(document) == ["T1", "T2", "A1"]
    assert to_record(document) == json.loads(VERSION_1)


def test_the_manuals_example_is_what_is_written(read):
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    example = re.findall(r"```json\n(.*?)```", manual, re.DOTALL)[-1]
    assert to_record(*read(example.replace("\n", ""))) == json.loads(example)


def test_ids_are_filled_in(read):
    [document] = read(json.dumps(MINIMAL | {"id": 123, "entities": [ENTITY, ENTITY | {"id": "T1"}]}))
    assert (document.id, given_ids(document)) == ("123", ["T2", "T1"])


def test_given_types_narrow_the_entities(read):
    assert read(json.dumps(MINIMAL), given_types=["Drug"])[0].entities == ()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "format version 2"),
        ({"id": "first"}, "already used on line 1"),
        *[({"id": id}, "fit for a file name") for id in ["../x", "/x", "a\\b", ".x", "C:x", "x" * 300]],
        ({"text": 5}, '"text" of the record'),
        ({"text": "CD40\ud83e"}, "surrogate"),
        ({"entities": None, "mentions": [ENTITY]}, '"entities" of the record'),
        ({"entities": [ENTITY | {"spans": [{"start": 0}]}]}, 'entities[0].spans[0] has no "end"'),
        ({"entities": [ENTITY | {"end": True}]}, '"end" of entities[0] is True'),
        ({"equivalences": [{"type": "Equiv", "members": ["T1", 2]}]}, "two or more ids"),
        ({"relations": [{"type": "Kin", "arguments": []}]}, "two or more for a relation"),
        ({"entities": ["CD40"]}, "entities[0] is not a JSON object"),
        ({"entities": [{"type": "Protein", "start": 0}]}, 'entities[0] has no "end"'),
        ({"entities": [ENTITY | {"start": "0"}]}, "a whole number"),
        ({"entities": [ENTITY | {"start": 0.5}]}, "is 0.5; make it a whole number"),
        ({"entities": [ENTITY | {"start": -1}]}, "outside the text"),
        ({"entities": [ENTITY | {"type": "Gene product"}]}, "without spaces"),
        ({"entities": [ENTITY | {"id": "e1"}]}, 'like "T1"'),
        ({"entities": [ENTITY | {"id": "T1"}] * 2}, "already defined"),
        ({"entities": [ENTITY | {"text": "CD41"}]}, "quotes 'CD41'"),
        ({"events": [{"type": "Binding", "trigger": "T2"}]}, "refers to T2"),
        ({"events": [{"type": "Protein", "trigger": "T1", "confidence": 7}]}, "from 0 to 1"),
    ],
)
def test_a_bad_record_is_named(read, change, message):
    with pytest.raises(InputError, match=rf"d\.jsonl:2: .*{re.escape(message)}"):
        read(json.dumps(MINIMAL | {"id": "first"}) + "\n" + json.dumps(MINIMAL | change))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "holds no records"),
        (json.dumps(MINIMAL, indent=2), ":1: not JSON"),
        (json.dumps([MINIMAL]), "not a JSON object"),
        ("[" * 100_000, "nests too deep"),
        (b"\n\xb5", ":2: not UTF-8"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_file_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_check_goes_on_past_bad_records(save):
    folder = save({"d.jsonl": f"?\n{json.dumps(MINIMAL)}\n{{}}\n"})
    documents, problems = check_jsonl(folder / "d.jsonl")
    assert (documents, [problem.line for problem in problems]) == ([DOCUMENT], [1, 3])
    assert "cannot be read" in check_jsonl(folder / "missing.jsonl")[1][0].cause
