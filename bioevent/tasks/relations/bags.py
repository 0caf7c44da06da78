"""Relations as facts of a whole document. The pairs of mentions that could state one fact are its bag.

Only one pair of a bag need state the fact, so the bag's odds are the sum of its pairs' odds.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

import networkx as nx

from bioevent.annotation.document import Document, Equivalence, Relation
from bioevent.annotation.schema import Schema
from bioevent.identifiers.abbreviations import find_abbreviations
from bioevent.identifiers.spelling import key, keys


def name_keys(document: Document) -> dict[str, str]:
    """For each mention's id, a key that it shares with its other spellings, abbreviations and equivalents."""
    spelt = dict(zip(document.mentions, keys([m.text for m in document.mentions.values()]), strict=False))
    same = nx.utils.UnionFind()
    for short, long in find_abbreviations(" ".join(document.text.split())).items():
        same.union(key(short), key(long))
    for equivalence in document.select(Equivalence):
        if equivalence.given:
            same.union(*(spelt[id] for id in equivalence.members if id in spelt))
    return {id: same[name] for id, name in spelt.items()}


def bag_of(relation_type: str, source: str, target: str, schema: Schema) -> Hashable:
    """The fact that a relation between mentions of these two names would state."""
    is_directed = schema.relation_types[relation_type].is_directed
    return relation_type, *((source, target) if is_directed else sorted((source, target)))


def pool_evidence(candidates: Sequence[Relation], names: dict[str, str], schema: Schema) -> list[Relation]:
    """Gives the likeliest relation of each bag the probability that any of them holds."""
    bags: dict[Hashable, list[int]] = defaultdict(list)
    for index, relation in enumerate(candidates):
        source, target = (names.get(id, id) for id in relation.referenced_ids)
        bags[bag_of(relation.type, source, target, schema)].append(index)
    probabilities = [relation.confidence or 0.0 for relation in candidates]
    pooled = list(candidates)
    for bag in bags.values():
        odds = sum(probabilities[i] / max(1 - probabilities[i], 1e-6) for i in bag)
        best = max(bag, key=probabilities.__getitem__)
        pooled[best] = replace(pooled[best], confidence=odds / (1 + odds))
    return pooled
