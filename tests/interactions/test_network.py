import networkx as nx
import pandas as pd
import pytest
from sentences import statement

from bioevent.errors import BioeventError
from bioevent.interactions import edge_rows
from bioevent.interactions.folder import FILES, write_folder

P53, MDM2 = "HGNC:11998", "HGNC:6973"


def test_names_merge_by_identifier_or_else_by_spelling():
    first, second = edge_rows(
        [
            statement("a", "Foo-1 increases bar"),
            statement("a", "HDM2 binds p53", ids=(MDM2, P53)),
            statement("b", "TP53 binds Mdm2", ids=(P53, MDM2)),
            statement("c", "Trp53 binds MDM2", ids=(P53, MDM2)),
            statement("b", "FOO1 increases Bar"),
            statement("b", "FOO1 increases Bar"),
        ]
    )
    assert (*first[:3], first.source_id, first.paper_ids) == ("TP53", "binds", "MDM2", P53, "a; b; c")
    assert (*second[:3], second.source_id, second.papers) == ("FOO1", "increases", "Bar", "", 2)


def test_a_paper_counts_once_with_its_best_statement():
    papers = {"PMID-12345678": 0.5, "12345678_2": 0.6, "PMC-99-01-Results": 0.5, "PMC99-02-Methods": 0.1}
    sites = "T308", "S473", "S9", ""
    (edge,) = edge_rows(
        statement(paper, "A phosphorylates B", confidence, site)
        for (paper, confidence), site in zip(papers.items(), sites, strict=True)
    )
    assert (edge.papers, edge.statements, edge.confidence) == (2, 4, 0.8)
    assert (edge.paper_ids, edge.sites) == ("12345678; PMC99", "S9; T308; S473")


def test_the_lines_of_a_file_named_by_its_pmid_are_one_paper():
    (edge,) = edge_rows(statement(f"12345678-{line}", "A binds B") for line in (1, 2))
    assert edge.paper_ids == "12345678"


def test_an_edge_lists_the_papers_against_it_and_needs_one_for_it():
    up, down, back = edge_rows(
        [
            statement("a", "A increases B"),
            statement("b", "A increases B"),
            statement("c", "A increases B", negated=True),
            statement("d", "A decreases B", 0.6),
            statement("e", "A decreases B", negated=True),
            statement("f", "A increases B", speculated=True),
            statement("g", "B decreases A"),
            statement("h", "A binds C", negated=True),
            statement("i", "A binds D", speculated=True),
        ]
    )
    assert [edge[-3:] for edge in (up, down, back)] == [("a; b", "c", "d"), ("d", "e", "a; b"), ("g", "", "")]
    assert (up.papers, up.denying_papers, up.opposing_papers, up.confidence) == (2, 1, 1, 0.75)


ODD = ["=1+1", "SEPT2", "<b>&\"x'", "IκBα", "a\x01b"]
STATEMENTS = [
    *(statement("007", f"{name} decreases B", 0.9) for name in ODD),
    statement("1", "A increases B"),
    statement("1", "A binds B"),
    statement("1", "A phosphorylates A", site="Y1"),
]


def test_cells_stay_text_and_networkx_opens_the_graph(tmp_path):
    assert write_folder(tmp_path, "odd", [STATEMENTS], None) == (8, 8)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(FILES)
    for name, ids in (("statements.csv", "document_id"), ("edges.csv", "paper_ids")):
        table = pd.read_csv(tmp_path / name, dtype=str)
        assert {"'=1+1", "'SEPT2", "IκBα"} < set(table.source)
        assert set(table[ids]) == {"'007", "1"}
    graph = nx.read_graphml(tmp_path / "network.graphml")
    assert {name for _, name in graph.nodes(data="name")} == {*ODD[:4], "a\ufffdb", "A", "B"}
    found = {e["interaction"]: (e["sign"], e["is_directed"], e["papers"]) for e in graph["A"]["B"].values()}
    assert found == {"increases": (1, True, 1), "binds": (0, False, 1)}
    assert [edge["sites"] for edge in graph["A"]["A"].values()] == ["Y1"]


def test_only_a_killed_runs_own_file_may_be_there(tmp_path):
    write_folder(tmp_path, "odd", [STATEMENTS], None)
    (tmp_path / "index.html").unlink()
    write_folder(tmp_path, "odd", [STATEMENTS], None)
    (tmp_path / "index.html").unlink()
    (tmp_path / "edges.csv").write_text("mine")
    with pytest.raises(BioeventError, match=r"edges\.csv already exists"):
        write_folder(tmp_path, "odd", [STATEMENTS], None)
    assert ((tmp_path / "edges.csv").read_text(), (tmp_path / "index.html").exists()) == ("mine", False)
