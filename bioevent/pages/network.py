"""The page that draws a gene's partners, and the sentences behind each edge. Its scripts are in `assets/`."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from bioevent import limits
from bioevent.pages.page import asset, page

SCRIPTS = ("network-data.js", "network-drawing.js", "network.js")
_LONGEST_SENTENCE = 2000
_SURROGATE_PAIR = re.compile("[\U00010000-\U0010ffff]")


class Node(NamedTuple):
    """`names` are those that the texts use."""

    name: str
    identifier: str
    names: Collection[str]


@dataclass(frozen=True)
class Evidence:
    """`offsets` are the starts and ends of the two names in the sentence."""

    STANCES: ClassVar = ("asserts", "opposes", "denies", "speculates")

    stance: str
    paper: str
    confidence: float
    site: str
    sentence: str
    offsets: Sequence[int]


class DrawnEdge(NamedTuple):
    source: Node
    relation: str
    target: Node
    sites: str
    confidence: float
    papers: int
    statements: int
    denying_papers: int
    opposing_papers: int
    evidence: Sequence[Evidence]


def network_page(title: str, edges: Iterable[DrawnEdge], total: int) -> str:
    """Takes the first of the `total` edges, as many as fit on a page."""
    nodes: dict[tuple[str, str], tuple[int, Node]] = {}
    sentences: dict[str, int] = {}
    records, statements, characters = [], 0, 0

    def node_number(node: Node) -> int:
        return nodes.setdefault(node[:2], (len(nodes), node))[0]

    def quote(evidence: Evidence) -> list[object]:
        nonlocal characters
        sentence, offsets = _excerpt(evidence)
        characters += 0 if sentence in sentences else len(sentence)
        stance, number = (
            Evidence.STANCES.index(evidence.stance),
            sentences.setdefault(sentence, len(sentences)),
        )
        return [stance, evidence.paper, evidence.confidence, evidence.site, number, *offsets]

    for edge in edges:
        if statements >= limits.MAX_NETWORK_STATEMENTS or characters >= limits.MAX_NETWORK_CHARACTERS:
            break
        statements += len(edge.evidence)
        source, relation, target, *figures, evidence = edge
        records.append(
            [node_number(source), relation, node_number(target), *figures, list(map(quote, evidence))]
        )
    data = {
        "nodes": [[node.name, node.identifier, list(node.names)] for _, node in nodes.values()],
        "edges": records,
        "sentences": list(sentences),
        "stances": Evidence.STANCES,
    }
    subtitle = f"{total:,} interaction{'s' * (total != 1)} among {len(nodes):,} genes, proteins and families"
    if len(records) < total:
        subtitle = (
            f"The {len(records):,} best supported of {total:,} interactions. All of them are in edges.csv"
        )
    return page(f"Interactions in {title}", subtitle, asset("network.html"), "network.css", SCRIPTS, data)


def _excerpt(evidence: Evidence) -> tuple[str, list[int]]:
    """The sentence, or what fits of a whole passage, with offsets as JavaScript counts them."""
    sentence, offsets = evidence.sentence, list(evidence.offsets)
    if (excess := len(sentence) - _LONGEST_SENTENCE) > 0:
        half = _LONGEST_SENTENCE // 2
        sentence = f"{sentence[:half]}…{sentence[half + excess + 1 :]}"
        offsets = [at if at <= half else max(at - excess, half) for at in offsets]
    if not sentence.isascii():
        offsets = [at + len(_SURROGATE_PAIR.findall(sentence, 0, at)) for at in offsets]
    return sentence, offsets
