"""Writes the four files of `bioevent interactions`."""

import filecmp
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bioevent.formats.spreadsheet import csv_header, format_rows
from bioevent.identifiers.lexicon import Lexicon
from bioevent.interactions.graphml import graphml_lines
from bioevent.interactions.network import Edge, Network
from bioevent.interactions.statements import Statement, node_key
from bioevent.limits import MAX_EDGE_SENTENCES
from bioevent.pages.network import DrawnEdge, Node, network_page
from bioevent.progress import progress_bar
from bioevent.storage import PARTIAL, require_unused

STATEMENTS, EDGES, GRAPH, PAGE = FILES = "statements.csv", "edges.csv", "network.graphml", "index.html"
# How the name of the folder starts in which they are written.
DRAFTS = f"{PARTIAL}interactions-"
_BATCH = 10_000


def write_folder(
    folder: Path, title: str, statements: Iterable[Sequence[Statement]], lexicon: Lexicon | None
) -> tuple[int, int]:
    """Takes the statements a batch at a time, and returns the numbers of statements and edges.

    The files appear together at the end. One that is there already must be the same, from a killed run.
    """
    with TemporaryDirectory(prefix=DRAFTS, dir=folder) as hidden, closing(Network(lexicon)) as network:
        drafts = Path(hidden)
        _write(drafts / STATEMENTS, _statement_lines(statements, network))
        edges = network.edges()
        _write(drafts / EDGES, _edge_lines(edges))
        _write(drafts / GRAPH, graphml_lines(edges))
        _write(drafts / PAGE, [network_page(title, (_drawn(edge, network) for edge in edges), len(edges))])
        for name in FILES:
            if not ((folder / name).is_file() and filecmp.cmp(drafts / name, folder / name, shallow=False)):
                require_unused(folder / name)
        for name in FILES:
            (drafts / name).replace(folder / name)
        return network.size, len(edges)


def _statement_lines(batches: Iterable[Sequence[Statement]], network: Network) -> Iterator[str]:
    yield csv_header(Statement._fields)
    for batch in filter(None, batches):
        network.add(batch)
        yield format_rows(batch)


def _edge_lines(edges: Sequence[Edge]) -> Iterator[str]:
    yield csv_header(Edge._fields)
    for start in progress_bar("Merging", "batches", range(0, len(edges), _BATCH)):
        yield format_rows(edges[start : start + _BATCH])


def _drawn(edge: Edge, network: Network) -> DrawnEdge:
    source, target = (
        Node(name, identifier, network.names[node_key(name, identifier)])
        for name, identifier in ((edge.source, edge.source_id), (edge.target, edge.target_id))
    )
    counts = edge.papers, edge.statements, edge.denying_papers, edge.opposing_papers
    evidence = network.evidence(edge, MAX_EDGE_SENTENCES)
    return DrawnEdge(source, edge.relation, target, edge.sites, edge.confidence, *counts, evidence)


def _write(path: Path, lines: Iterable[str]) -> None:
    with path.open("x", encoding="utf-8", newline="") as file:
        file.writelines(lines)
