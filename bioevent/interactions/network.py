"""Merges statements into edges. They wait in a temporary database, since there may be many millions."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import prod
from operator import itemgetter
from typing import NamedTuple

from bioevent.annotation.papers import paper_of
from bioevent.identifiers.lexicon import Lexicon
from bioevent.interactions.mapping import OPPOSITES
from bioevent.interactions.phrases import NAME_ENDING
from bioevent.interactions.statements import Statement, node_key
from bioevent.pages.network import Evidence

SEPARATOR = "; "


class Edge(NamedTuple):
    source: str
    relation: str
    target: str
    sites: str
    confidence: float
    papers: int
    statements: int
    denying_papers: int
    opposing_papers: int
    source_id: str
    target_id: str
    paper_ids: str
    denying_paper_ids: str
    opposing_paper_ids: str


def paper_id(document_id: str) -> str:
    """The PMID or PMCID, which the sections of one paper share, or else the document's id."""
    paper = paper_of(document_id) or paper_of(re.split("[_-]", document_id)[0])
    return paper.removeprefix("PMID-").replace("-", "") if paper else document_id


class Network:
    """Use it with `contextlib.closing`."""

    def __init__(self, lexicon: Lexicon | None) -> None:
        self.lexicon = lexicon
        self.size = 0
        # For each node, how often the text has each of its names.
        self.names: dict[str, Counter[str]] = defaultdict(Counter)
        self.identified: set[str] = set()
        self.database = sqlite3.connect("")
        self.database.execute(
            "CREATE TABLE statements (one, other, source, relation, paper, site, negated, speculated,"
            " confidence, sentence, source_start, source_end, target_start, target_end)"
        )

    def add(self, statements: Sequence[Statement]) -> None:
        """A name such as the "3" of "Smad2/3" is no node, unless it has an identifier."""
        self.size += len(statements)
        named = (
            row
            for row in statements
            if (row.source_id or not NAME_ENDING.fullmatch(row.source))
            and (row.target_id or not NAME_ENDING.fullmatch(row.target))
        )
        self.database.executemany(f"INSERT INTO statements VALUES (?{', ?' * 13})", map(self._record, named))

    def edges(self) -> list[Edge]:
        """Those that some paper asserts, the best supported first."""
        self.database.execute("CREATE INDEX IF NOT EXISTS pairs ON statements (one, other)")
        records = self.database.execute(
            "SELECT one, other, source, relation, paper, site, negated, speculated, confidence"
            " FROM statements ORDER BY one, other, rowid"
        )
        labels = {key: self._label(key) for key in self.names}
        edges = [
            e for pair, group in groupby(records, itemgetter(0, 1)) for e in self._merge(pair, group, labels)
        ]
        edges.sort(key=lambda edge: (-edge.papers, -edge.confidence))
        return edges

    def evidence(self, edge: Edge, limit: int) -> list[Evidence]:
        """At most so many statements of each stance on an edge: one from every paper before a second."""
        source, target = node_key(edge.source, edge.source_id), node_key(edge.target, edge.target_id)
        records = self.database.execute(
            "SELECT relation, negated, speculated, paper, confidence, site, sentence,"
            " source_start, source_end, target_start, target_end FROM statements"
            " WHERE one = ? AND other = ? AND source = ? AND relation IN (?, ?)"
            " ORDER BY confidence DESC, rowid",
            (*sorted((source, target)), source, edge.relation, OPPOSITES.get(edge.relation)),
        )
        stances: dict[str, list[tuple[int, Evidence]]] = {stance: [] for stance in Evidence.STANCES}
        repeats: Counter[tuple[str, str]] = Counter()
        for relation, negated, speculated, paper, confidence, site, sentence, *offsets in records:
            if relation == edge.relation or not (negated or speculated):
                stance = "speculates" if speculated else "denies" if negated else "asserts"
                stance = stance if relation == edge.relation else "opposes"
                repeats[stance, paper] += 1
                stances[stance].append(
                    (repeats[stance, paper], Evidence(stance, paper, confidence, site, sentence, offsets))
                )
        return [
            found for ranked in stances.values() for _, found in sorted(ranked, key=itemgetter(0))[:limit]
        ]

    def close(self) -> None:
        self.database.close()

    def _record(self, row: Statement) -> tuple[object, ...]:
        source, target = self._node(row.source, row.source_id), self._node(row.target, row.target_id)
        pair = sorted((source, target))
        offsets = (row.source_start, row.source_end, row.target_start, row.target_end)
        return (
            *pair,
            pair[0] if row.relation == "binds" else source,
            *(row.relation, paper_id(row.document_id), row.site, row.negated, row.speculated, row.confidence),
            row.sentence,
            *(offset - row.sentence_start for offset in offsets),
        )

    def _node(self, name: str, identifier: str) -> str:
        key = node_key(name, identifier)
        self.names[key][name] += 1
        if identifier:
            self.identified.add(key)
        return key

    def _label(self, key: str) -> tuple[str, str]:
        """A node's symbol, or else its commonest name; and its identifier."""
        identifier = key if key in self.identified else ""
        symbol = self.lexicon.symbol(identifier) if self.lexicon and identifier else None
        return symbol or self.names[key].most_common(1)[0][0], identifier

    def _merge(
        self, pair: tuple[str, str], records: Iterable[tuple], labels: dict[str, tuple[str, str]]
    ) -> Iterator[Edge]:
        """The edges between two nodes. A speculation neither supports nor denies one."""
        support: dict[tuple[str, str], _Support] = defaultdict(_Support)
        for _, _, source, relation, paper, site, negated, speculated, confidence in records:
            if not speculated:
                support[source, relation].add(paper, site, negated, confidence)
        for (source, relation), found in support.items():
            if not found.papers:
                continue
            opposite = support.get((source, OPPOSITES.get(relation, "")))
            opposing = opposite.papers if opposite else {}
            (source_name, source_id), (target_name, target_id) = (
                labels[source],
                labels[pair[source == pair[0]]],
            )
            yield Edge(
                source_name,
                relation,
                target_name,
                SEPARATOR.join(sorted(found.sites, key=lambda site: (int(site[1:]), site))),
                # The chance that at least one of the papers was read rightly.
                round(1 - prod(1 - confidence for confidence in found.papers.values()), 3),
                *(len(found.papers), found.statements, len(found.denying), len(opposing)),
                source_id,
                target_id,
                SEPARATOR.join(found.papers),
                SEPARATOR.join(found.denying),
                SEPARATOR.join(opposing),
            )


class _Support:
    """What the papers say of one edge. A paper counts once, with its most confident statement."""

    def __init__(self) -> None:
        self.papers: dict[str, float] = {}
        self.denying: dict[str, None] = {}
        self.sites: set[str] = set()
        self.statements = 0

    def add(self, paper: str, site: str, negated: bool, confidence: float) -> None:
        if negated:
            self.denying[paper] = None
            return
        self.papers[paper] = max(confidence, self.papers.get(paper, 0))
        self.statements += 1
        if site:
            self.sites.add(site)
