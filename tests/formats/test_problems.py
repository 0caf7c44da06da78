import json
from contextlib import suppress

import pytest
from formats.example import A1, A2, BRAT, STANDOFF, TEXT
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bioevent.errors import InputError
from bioevent.formats.common.files import MAX_TEXT_BYTES
from bioevent.formats.folder import check_folder, read_answers, read_folder
from bioevent.formats.jsonl import iter_jsonl, to_record
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS, MAX_NESTING

fuzzing = settings(
    max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
)


def only_problem(folder):
    with pytest.raises(InputError) as error:
        read_folder(folder)
    [problem] = error.value.problems
    return problem


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("X1\tProtein 0 5", "unknown kind of line"),
        ("T9 Protein 0 5 TNF-α", "no tab after the id"),
        ("T9\tProtein 0\tTNF-α", "malformed line"),
        ("T9\tProtein -1 5\tTNF-α", "malformed line"),
        (f"T9\tProtein 0 {'9' * 5000}\tTNF-α", "malformed line"),
        ("E9\tPhosphorylation:T4 Theme", "malformed line"),
        ("R9\tAlias Arg1:T1", "malformed line"),
        ("*\tEquiv T1", "malformed line"),
        ("T9\tProtein 0 5\tTNF-α\rT10\tProtein 0 5\tTNF-α", "carriage return alone"),
        ("T1\tProtein 0 5\tTNF-α", "T1 is already defined in d.a1:1"),
        ("E1\tPhosphorylation:T4", "E1 is already defined in d.a2:3"),
        ("T9\tProtein 5 5\t", "empty span"),
        ("T9\tProtein 50 500\tx", "outside the text's 54 characters"),
        ("T9\tProtein 0 5\tTNF-β", "quotes 'TNF-β' but the text there is 'TNF-α'"),
        ("T9\tProtein 32 38\tTRAF2", "the text there is ' TRAF2'"),
        ("T9\tProtein 0 5", "quotes no text"),
        ("T9\tProtein 52 56\tCD40", "count UTF-8 bytes"),
        ("T9\tProtein 49 53\tCD40", "count UTF-16 code units"),
        ("E9\tPhosphorylation:T4 Theme:T99", "refers to T99"),
        ("*\tEquiv T1 T99", "refers to T99"),
        ("E9\tPhosphorylation:E1", "is not a mention"),
        ("E9\tBinding:T4", "its trigger T4 has Phosphorylation"),
        ("E9\tPhosphorylation:T4 Theme:M1", "neither a mention nor an event"),
        ("E9\tPhosphorylation:T4 Theme:E9", "cycle"),
        ("E7\tPhosphorylation:T4 Theme:E8\nE8\tPhosphorylation:T4 Theme:E7 Cause:E1", "cycle"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named(save, line, cause):
    problem = only_problem(save(STANDOFF | {"d.a2": A2 + line}))
    assert (problem.path.name, problem.line) == ("d.a2", 6)
    assert cause in problem.cause


def test_nesting_is_bounded(save):
    def chain(depth):
        lines = (f"E{n}\tNegative_regulation:T5 Theme:E{n - 1}\n" for n in range(depth, 2, -1))
        return save(STANDOFF | {"d.a2": A2 + "".join(lines)})

    assert len(read_folder(chain(MAX_NESTING))[0].events) == MAX_NESTING
    assert "nests events more than" in only_problem(chain(MAX_NESTING + 1)).cause
    assert "nests events more than" in only_problem(chain(5000)).cause


@pytest.mark.parametrize(
    ("name", "unit", "times"),
    [
        ("d.txt", b"\xff", MAX_TEXT_BYTES + 1),
        ("d.txt", "x", MAX_DOCUMENT_CHARACTERS + 1),
        ("d.a2", "x\n", MAX_DOCUMENT_ANNOTATIONS),
    ],
)
def test_size_is_bounded(save, name, unit, times):
    problem = only_problem(save(STANDOFF | {name: unit * times}))
    assert problem.path.name == name
    assert "too large" in problem.cause


@pytest.mark.parametrize("name", STANDOFF)
@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 2), ("utf-16", 1)])
def test_other_encodings_are_refused(save, name, encoding, line):
    problem = only_problem(save(STANDOFF | {name: "\n5 µM".encode(encoding)}))
    assert (problem.path.name, problem.line) == (name, line)
    assert "not UTF-8" in problem.cause


@st.composite
def damaged(draw, text):
    pieces = st.sampled_from([*'\t\n\r :;*#-0129TEMRNA"{}[],\ufeff\u2028²', "", "E1", "E2", "null"])
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(pieces | st.text(max_size=3)) + text[start + draw(st.integers(0, 4)) :]
    return text.encode()


ALL_KINDS = A1 + A2 + "*\tEquiv T1 T2\nR1\tR A:T1 B:T2\nA1\tA E1 x\nN1\tRef T1 DB:1\tx\n#1\tNote T1\tx\n"


@fuzzing
@given(text=st.just(TEXT) | damaged(TEXT), lines=damaged(ALL_KINDS) | st.binary())
def test_damaged_files_raise_nothing_but_input_errors(save, text, lines):
    folder = save({"d.txt": text, "d.ann": lines})
    documents, problems = check_folder(folder, keep_empty=True)
    assert bool(documents) != bool(problems)
    with suppress(InputError):
        read_answers(folder, read_folder(save(BRAT)))


def places(value):
    """Every (container, key) in a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_any_value_anywhere_in_a_record_raises_nothing_but_input_errors(save, tmp_path):
    record = to_record(read_folder(save({"d.txt": TEXT, "d.ann": ALL_KINDS}))[0])
    path = tmp_path / "d.jsonl"
    for container, key in list(places(record)):
        original = container[key]
        for value in [None, True, -1, 10**30, float("nan"), "", "E2", "a b", "\ud800", [], [[]], {}]:
            container[key] = value
            path.write_text(json.dumps(record))
            with suppress(InputError):
                list(iter_jsonl(path))
        container[key] = original


@fuzzing
@given(line=damaged('{"id": "d", "text": "CD40", "entities": [{"type": "P", "start": 0, "end": 4}]}'))
def test_damaged_json_raises_nothing_but_input_errors(save, line):
    with suppress(InputError):
        list(iter_jsonl(save({"d.jsonl": line}) / "d.jsonl"))
