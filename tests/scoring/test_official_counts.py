"""Counts on the shared-task corpora against those of the official scorers."""

import json
from dataclasses import astuple
from functools import cache

import pytest

from bioevent.formats.folder import read_answers, read_folder
from bioevent.scoring.counts import Counts
from bioevent.scoring.scorer import Scorer

MATCHES = ["strict", "approximate"]

read_gold = cache(read_folder)


@cache
def read_damaged(data, corpus):
    gold = read_gold(data / "corpora" / corpus / "devel")
    return gold, read_answers(data / "scoring" / corpus, gold)


def official(data, corpus, setting):
    """The rows by type, and the totals. Subtotals are sums of the former."""
    rows = json.loads((data / "scoring" / f"{corpus}.json").read_text())[setting]
    counts = {name: Counts(**row) for name, row in rows.items()}
    types = {name: row for name, row in counts.items() if "TOTAL" not in name and row != Counts()}
    return types, counts


@pytest.mark.parametrize("match", MATCHES)
@pytest.mark.parametrize("task", [1, 2])
def test_genia_events(data, task, match):
    types, totals = official(data, "ge11", f"task{task}-{match}")
    report = Scorer("genia", task, match).score(*read_damaged(data, "ge11"))
    assert report.types == types
    assert report.events == totals["ALL-TOTAL"]


@pytest.mark.parametrize("match", MATCHES)
def test_genia_modifications(data, match):
    types, totals = official(data, "ge11", f"task3-{match}")
    event_types, _ = official(data, "ge11", f"task1-{match}")
    report = Scorer("genia", 3, match).score(*read_damaged(data, "ge11"))
    assert report.types == event_types | types
    assert report.modifications == totals["MOD-TOTAL"]


@pytest.mark.parametrize("match", MATCHES)
@pytest.mark.parametrize("corpus", ["cg13", "pc13"])
def test_general(data, corpus, match):
    types, totals = official(data, corpus, match)
    report = Scorer("general", 2, match).score(*read_damaged(data, corpus))
    assert report.types == types
    assert report.events == totals["SUB-TOTAL"]
    assert report.modifications == totals["MOD-TOTAL"]
    assert report.total == totals["TOTAL"]


def against_itself(gold, rules, task):
    return Scorer(rules, task, "approximate").score(gold, {document.id: document for document in gold})


@pytest.mark.parametrize(
    ("split", "rules", "task", "row", "n_gold", "n_answer"),
    [
        ("ge11/train", "genia", 1, "events", 10287, 10287),
        ("ge11/devel", "genia", 1, "events", 3243, 3243),
        ("ge11/devel", "genia", 2, "events", 3250, 3250),
        ("ge11/devel", "genia", 3, "modifications", 459, 459),
        ("ge13/train", "genia", 1, "events", 2780, 2780),
        ("ge13/devel", "genia", 1, "events", 3176, 3176),
        ("ge13/devel", "genia", 2, "events", 3188, 3188),
        ("ge13/devel", "genia", 3, "modifications", 493, 493),
        ("cg13/train", "general", 2, "total", 9473, 9468),
        ("cg13/devel", "general", 2, "events", 2915, 2914),
        ("cg13/devel", "general", 2, "total", 3129, 3128),
        ("pc13/train", "general", 2, "total", 6303, 6290),
        ("pc13/devel", "general", 2, "events", 2129, 2127),
        ("pc13/devel", "general", 2, "total", 2209, 2207),
    ],
)
def test_gold_against_itself(data, split, rules, task, row, n_gold, n_answer):
    gold = read_gold(data / "corpora" / split)
    if split == "pc13/train":  # The official tool does not know Hydroxylation, and drops this document.
        gold = [document for document in gold if document.id != "PMID-3034602"]
    report = against_itself(gold, rules, task)
    assert astuple(getattr(report, row)) == (n_gold, n_gold, n_answer, n_answer)


@pytest.mark.parametrize(("split", "task"), [("ge13/devel", 1), ("epi11/devel", 2), ("id11/train", 2)])
def test_corpora_without_official_counts_score_100_against_themselves(data, split, task):
    assert against_itself(read_gold(data / "corpora" / split), "general", task).total.f1 == 100
