"""Every string that the network knows, as input or as output."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from bioevent.annotation.schema import Schema
from bioevent.tasks.events.graph import WORD, Graph, Node
from bioevent.tasks.relations.passages import Passage
from bioevent.text.sentence import Sentence

# Index 0 of every list: an unknown input, no trigger, no role.
NONE = ""
SPELLING_FEATURES = 4


@dataclass
class Vocabulary:
    """A trigger or role label is a set, written with spaces: one word can trigger events of two types."""

    corpora: list[str]
    words: list[str]
    spellings: list[str]
    tags: list[str]
    dependencies: list[str]
    node_types: list[str]
    triggers: list[str]
    roles: list[str]
    attributes: list[str]
    relations: list[str]
    mention_attributes: list[str]
    traits: list[str]

    @classmethod
    def learn(
        cls,
        schemas: dict[str, Schema],
        data: Sequence[tuple[Sentence, Graph]],
        passages: Sequence[tuple[Passage, Schema]],
    ) -> "Vocabulary":
        """`schemas` has an entry for each training corpus, the target first."""
        traits: Counter[str] = Counter()
        for passage, schema in passages:
            traits.update(trait for own in passage.traits[passage.ages.index(0) :] for trait in own)
            traits.update(trait for pair in passage.pairs(schema) for trait in passage.pair_traits(*pair))
        data = [*data, *((passage.sentence, Graph()) for passage, _ in passages)]
        words = Counter(word for sentence, _ in data for word in plain_words(sentence) if word)
        spellings: Counter[str] = Counter()
        for word, count in words.items():
            spellings.update(dict.fromkeys(spelling(word), count))
        lower_case = Counter(word.lower() for word in words.elements())
        node_types = [WORD]
        for schema in schemas.values():
            node_types += [*schema.given_types, *schema.found_types, *schema.event_types]
        graphs = [graph for _, graph in data]
        return cls(
            corpora=list(schemas),
            words=listed(word for word, count in lower_case.items() if count >= 3),
            spellings=listed(feature for feature, count in spellings.items() if count >= 3),
            tags=listed(tag for sentence, _ in data for tag in tags_and_types(sentence)),
            dependencies=listed(
                label for sentence, _ in data if sentence.tree for label in sentence.tree.labels
            ),
            node_types=listed(node_types),
            triggers=listed(label for graph in graphs for label in trigger_labels(graph).values()),
            roles=listed(label for graph in graphs for label in role_labels(graph).values()),
            attributes=sorted(
                {a for graph in graphs for finding in graph.nodes.values() for a in finding.attributes}
            ),
            relations=listed(
                " ".join(sorted(own)) for passage, _ in passages for own in passage.relations.values()
            ),
            mention_attributes=sorted(
                {a for passage, _ in passages for own in passage.attributes.values() for a in own}
            ),
            traits=listed(trait for trait, count in traits.items() if count >= 2),
        )

    @property
    def has_links(self) -> bool:
        return len(self.relations) > 1 or bool(self.mention_attributes)


def plain_words(sentence: Sentence) -> list[str]:
    """Entities are blanked: learning their names would not carry over to other papers."""
    words = list(sentence.words)
    for token, _ in sentence.entities:
        words[token] = NONE
    return words


def tags_and_types(sentence: Sentence) -> list[str]:
    """The part of speech of each token, or for an entity its type (the outermost, if it nests others)."""
    tags = list(sentence.tags or ())
    for token, mention in reversed(sentence.entities):
        tags[token] = f"<{mention.type}>"
    return tags


@lru_cache(maxsize=20_000)
def spelling(word: str) -> tuple[str, ...]:
    """Two prefixes, a suffix and the pattern of capitals and digits."""
    if not word:
        return (NONE,) * SPELLING_FEATURES
    shape = re.sub(r"\d+", "0", re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", word)))
    lower = word.lower()
    return f"3 {lower[:3]}", f"6 {lower[:6]}", f"-3 {lower[-3:]}", f"shape {shape[:5]}"


def trigger_labels(graph: Graph) -> dict[int, str]:
    types: dict[int, list[str]] = {}
    for node in graph.nodes:
        types.setdefault(node.token, []).append(node.type)
    return {token: " ".join(sorted(names)) for token, names in types.items()}


def role_labels(graph: Graph) -> dict[tuple[Node, Node], str]:
    roles: dict[tuple[Node, Node], list[str]] = {}
    for edge in graph.edges:
        roles.setdefault((edge.trigger, edge.filler), []).append(edge.role)
    return {pair: " ".join(sorted(names)) for pair, names in roles.items()}


def listed(items: Iterable[str]) -> list[str]:
    return [NONE, *sorted(set(items) - {NONE})]
