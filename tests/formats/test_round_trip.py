import json
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bioevent.annotation.document import (
    Attribute,
    Document,
    Equivalence,
    Event,
    Link,
    Mention,
    Normalization,
    Note,
    Relation,
    Span,
)
from bioevent.formats.brat import AnnotationConf
from bioevent.formats.folder import iter_folder, read_answers, read_folder, write_document
from bioevent.formats.jsonl import iter_jsonl, to_record

writing = settings(
    max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
)
texts = st.text(st.sampled_from("ab α🧬\n\r\t\f\u2028\ufeff"), min_size=2, max_size=20)
remarks = st.sampled_from(["", "TNF α", " a\tb: c"])
roles = st.sampled_from(["Theme", "Theme", "Theme2", "Cause"])


@st.composite
def documents(draw):
    """Given annotations are those that brat's convention makes given, so that every format can hold them."""
    text = draw(texts)
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True)
    spans = st.lists(span.map(lambda ends: Span(*sorted(ends))), min_size=1, max_size=3).map(tuple)
    annotations = [
        Mention(f"T{n}", "Protein", draw(spans), given=True) for n in range(draw(st.integers(1, 3)))
    ]
    entities = {mention.id for mention in annotations}

    def ids():
        return st.sampled_from([annotation.id for annotation in annotations])

    def arguments(least, most):
        return tuple(draw(st.lists(st.builds(Link, roles, ids()), min_size=least, max_size=most)))

    for n in range(10, draw(st.integers(10, 13))):
        annotations.append(Mention(f"T{n}", "Binding", draw(spans)))
        confidence = draw(st.none() | st.floats(0, 1))
        annotations.append(Event(f"E{n}", "Binding", f"T{n}", arguments(0, 3), confidence))
    others = []
    for n, target in enumerate(draw(st.lists(ids(), max_size=2))):
        given = target in entities
        others += [
            Relation(f"R{n}", "Kin", (Link("Arg1", "T0"), Link("Arg2", target)), given=given),
            Attribute(f"M{n}", "Negation", target, given=given),
            Attribute(f"A{n}", "Certainty", target, "Very high", given=given),
            Equivalence("*", "Equiv", ("T0", target), given=given),
            Normalization(f"N{n}", "Reference", target, "GO:GO:1", draw(remarks), given=given),
            Note(f"#{n}", "AnnotatorNotes", target, draw(remarks), given=given),
        ]
    return Document(draw(st.sampled_from(["d", "a b/1.2 α"])), text, (*annotations, *others))


def content(document):
    return document.id, document.text, Counter(document.annotations)


@writing
@given(document=documents(), format=st.sampled_from(["standoff", "brat"]))
def test_folders_lose_only_confidence(save, document, format):
    folder = save({})
    write_document(folder, document, format)
    conf = AnnotationConf()
    conf.add(document)
    conf.write(folder)
    plain = [replace(a, confidence=None) if isinstance(a, Event) else a for a in document.annotations]
    if format == "brat":  # Which cannot say that a relation or an attribute is given.
        plain = [replace(a, given=False) if isinstance(a, Relation | Attribute) else a for a in plain]
    assert content(*read_folder(folder)) == (document.id, document.text, Counter(plain))


@writing
@given(document=documents())
def test_json_lines_lose_nothing(save, document):
    folder = save({"d.jsonl": json.dumps(to_record(document), ensure_ascii=False)})
    assert content(*iter_jsonl(folder / "d.jsonl")) == content(document)


def lines(path):
    return Counter(line.rstrip() for line in path.read_bytes().decode().split("\n") if line.strip())


@pytest.mark.parametrize(
    ("name", "format"),
    [
        *[
            (f"corpora/{name}/devel", "standoff")
            for name in ["ge11", "ge13", "cg13", "pc13", "epi11", "id11"]
        ],
        *[(f"corpora/{name}/devel", "brat") for name in ["ade", "e3c", "bc2gm"]],
        ("brat", "brat"),
    ],
)
def test_real_corpora_round_trip_line_for_line(data, tmp_path, name, format):
    for document in iter_folder(data / name):
        write_document(tmp_path, document, format)
        assert (tmp_path / f"{document.id}.txt").read_bytes() == document.source.read_bytes()
        for suffix in [".ann"] if format == "brat" else [".a1", ".a2"]:
            assert lines(tmp_path / (document.id + suffix)) == lines(document.source.with_suffix(suffix))


@pytest.mark.parametrize("name", ["ge11", "cg13", "pc13"])
def test_damaged_system_answers_are_read(data, name):
    gold = read_folder(data / "corpora" / name / "devel")
    assert len(read_answers(data / "scoring" / name, gold)) == len(gold)
