"""Statements and edges as rows for pandas."""

from collections.abc import Iterable
from contextlib import closing
from os import PathLike

from bioevent.annotation.document import Document
from bioevent.formats.common.arguments import as_documents
from bioevent.identifiers.lexicon import load_lexicon
from bioevent.interactions.mapping import load_mapping
from bioevent.interactions.network import Edge, Network
from bioevent.interactions.statements import Statement, iter_statements


def statement_rows(
    documents: Document | Iterable[Document],
    mapping: str | PathLike[str] | None = None,
    identify: bool = True,
    threshold: float = 0.0,
) -> list[Statement]:
    """The rows of `statements.csv`. The options are those of `bioevent interactions`."""
    parts, lexicon = load_mapping(mapping), load_lexicon() if identify else None
    checked = as_documents(documents, "documents", unique=False)
    return [row for rows in iter_statements(checked, parts, lexicon, threshold) for row in rows]


def edge_rows(statements: Iterable[Statement]) -> list[Edge]:
    """The rows of `edges.csv`, from any selection of statements."""
    rows = list(statements)
    lexicon = load_lexicon() if any(row.source_id or row.target_id for row in rows) else None
    with closing(Network(lexicon)) as network:
        network.add(rows)
        return network.edges()
