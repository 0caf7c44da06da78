"""Writes edges as GraphML, a line at a time: networkx would hold the whole graph in memory."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from bioevent.interactions.network import Edge

# Cytoscape labels a node by `name` and an edge by `interaction`.
_NODE_KEYS = {"name": "string", "identifier": "string"}
_EDGE_KEYS = {
    "interaction": "string",
    "sign": "int",
    "is_directed": "boolean",
    "sites": "string",
    "confidence": "double",
    "papers": "int",
    "statements": "int",
    "denying_papers": "int",
    "opposing_papers": "int",
    "paper_ids": "string",
}
_SIGNS = {"increases": 1, "decreases": -1}
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


def graphml_lines(edges: Sequence[Edge]) -> Iterator[str]:
    """A binding is one directed edge like the others, since networkx refuses a graph that mixes kinds."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in (("node", _NODE_KEYS), ("edge", _EDGE_KEYS)):
        for key, type in keys.items():
            yield f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{type}"/>\n'
    yield '<graph id="interactions" edgedefault="directed">\n'
    ids: dict[tuple[str, str], str] = {}
    for edge in edges:
        for name, identifier in ((edge.source, edge.source_id), (edge.target, edge.target_id)):
            if (name, identifier) not in ids:
                id = ids[name, identifier] = _text(identifier or name)
                yield f'<node id="{id}">{_data(_NODE_KEYS).format(_text(name), _text(identifier))}</node>\n'
    template = f'<edge id="e{{}}" source="{{}}" target="{{}}">{_data(_EDGE_KEYS)}</edge>\n'
    for number, edge in enumerate(edges, 1):
        yield template.format(
            *(number, ids[edge.source, edge.source_id], ids[edge.target, edge.target_id]),
            *(edge.relation, _SIGNS.get(edge.relation, 0), str(edge.relation != "binds").lower()),
            *(edge.sites, edge.confidence, edge.papers, edge.statements),
            *(edge.denying_papers, edge.opposing_papers, _text(edge.paper_ids)),
        )
    yield "</graph>\n</graphml>\n"


def _data(keys: dict[str, str]) -> str:
    return "".join(f'<data key="{key}">{{}}</data>' for key in keys)


def _text(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))
