import io
import json
from dataclasses import replace

import pandas as pd
import pytest
from markup import document

from bioevent.annotation.document import (
    Attribute,
    Document,
    Event,
    Link,
    Mention,
    Normalization,
    Relation,
    Span,
)
from bioevent.annotation.threshold import apply_threshold
from bioevent.formats.record import from_record, to_record
from bioevent.formats.spreadsheet import MAX_CELL_CHARACTERS, format_rows
from bioevent.mining.table import CSV_HEADER, table_rows

TEXT = "A 🧬 title\r\nIκB may block\r\nbinding of SEPT2. It acts."


def mention(id, type, word, confidence=None, given=False):
    return Mention(id, type, (Span(TEXT.index(word), TEXT.index(word) + len(word)),), confidence, given=given)


DOCUMENT = Document(
    "17",
    TEXT,
    (
        mention("T1", "Protein", "IκB", 0.95, given=True),
        mention("T2", "Protein", "SEPT2", 0.8, given=True),
        Normalization("N1", "Reference", "T2", "4735", "", given=True),
        mention("T3", "Binding", "binding"),
        mention("T4", "Inhibition", "block"),
        Event("E1", "Binding", "T3", (Link("Theme", "T2"),), 0.9),
        Event("E2", "Inhibition", "T4", (Link("Theme", "E1"), Link("Cause", "T1")), 0.6),
        Attribute("M1", "Negation", "E1"),
        Attribute("M2", "Speculation", "E2"),
        Attribute("M3", "Species", "T1", "Human"),
        Relation("R1", "Binds", (Link("Arg1", "T1"), Link("Arg2", "T2")), 0.7),
    ),
)


def test_rows_resolve_nesting_and_quote_the_exact_text():
    entity, inner, outer, relation = table_rows([DOCUMENT])
    assert outer.arguments == "Theme=Binding[Negation](Theme=SEPT2); Cause=IκB"
    assert outer.argument_offsets == "Theme=Binding[Negation](Theme=37-42); Cause=11-14"
    assert (outer.identifiers, outer.confidence) == ("SEPT2=4735", 0.6)
    assert [(row.negation, row.speculation) for row in (inner, outer)] == [(True, False), (False, True)]
    assert outer.trigger == TEXT[outer.start : outer.end] == "block"
    assert outer.sentence == TEXT[outer.sentence_start : outer.sentence_end]
    assert outer.sentence == "IκB may block\r\nbinding of SEPT2."
    assert (relation.kind, relation.trigger, relation.arguments) == ("relation", "", "Arg1=IκB; Arg2=SEPT2")
    assert (entity.kind, entity.trigger, entity.attributes) == ("entity", "IκB", "Species=Human")


def test_plain_columns_name_the_entities_at_any_depth():
    marked = "[T1 Protein A] [T2 Down loss] [T3 Up ups] [T4 Mod PTM] of [T5 Protein B] at [T6 Entity Cys7]"
    events = "E1 Down:T2 Theme:T1", "E2 Mod:T4 Theme:T5 Site:T6", "E3 Up:T3 Theme:E2 Cause:E1"
    rows = table_rows([document(marked, *events, "E4 Up:T3 Theme:T1 Theme2:T5", "R1 Has Arg1:T1 Arg2:T5")])
    assert [(row.theme, row.cause, row.site) for row in rows] == [
        ("A", "", ""),
        ("B", "", "Cys7"),
        ("B", "A", "Cys7"),
        ("A; B", "", ""),
        ("", "", ""),
    ]


def test_pandas_reads_the_csv_as_it_takes_the_rows():
    rows = table_rows([DOCUMENT], entities=True)
    data = (CSV_HEADER + format_rows(rows)).encode()
    saved, direct = pd.read_csv(io.BytesIO(data)), pd.DataFrame(rows)
    assert data.startswith(b"\xef\xbb\xbf")
    assert len(data.splitlines()) == 1 + len(rows)
    assert list(saved.columns) == list(direct.columns)
    for column in ("id", "negation", "confidence", "start"):
        assert saved[column].equals(direct[column])
    assert saved.trigger.tolist()[:2] == ["IκB", "'SEPT2"]


RISKY = [
    "=1+1",
    "+/+",
    "-/- mice",
    "@a",
    " =1",
    "MARCH1",
    "Oct-4",
    "2-Dec",
    "2310009E13",
    "007",
    "1-2",
    "NA",
    "'a",
]


@pytest.mark.parametrize("text", [*RISKY, "15485686", "E1", "p53", "MAPK1", "may", "DECR1", "5-HT", "A = B"])
def test_only_cells_that_would_not_stay_text_are_marked(text):
    row = table_rows([DOCUMENT])[0]._replace(trigger=text)
    assert format_rows([row]).split(",")[4] == ("'" + text if text in RISKY else text)


def test_events_that_double_at_each_level_still_fit_a_cell():
    events = [
        Event(f"E{n}", "Binding", "T3", (Link("Theme", f"E{n - 1}" if n else "T2"),) * 2) for n in range(32)
    ]
    rows = table_rows([replace(DOCUMENT, annotations=(*DOCUMENT.mentions.values(), *events))])
    assert len(rows[-1].arguments) == MAX_CELL_CHARACTERS


@pytest.mark.parametrize(
    ("threshold", "kept"),
    [(0.6, "T1 T2 N1 T3 T4 E1 E2 M1 M2 M3 R1"), (0.65, "T1 T2 N1 T3 E1 M1 M3 R1"), (0.85, "T1 M3")],
)
def test_a_threshold_drops_doubtful_answers_and_what_needs_them(threshold, kept):
    assert [annotation.id for annotation in apply_threshold(DOCUMENT, threshold).annotations] == kept.split()


def test_a_record_keeps_every_confidence():
    document, _ = from_record(json.loads(json.dumps(to_record(DOCUMENT))))
    assert set(document.annotations) == set(DOCUMENT.annotations)
