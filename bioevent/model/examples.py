"""Sentences and their graphs as arrays, made once and reused in every epoch."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

import numpy as np

from bioevent.annotation.schema import Schema
from bioevent.layers.transformer import Transformer
from bioevent.model.vocabulary import (
    Vocabulary,
    plain_words,
    role_labels,
    spelling,
    tags_and_types,
    trigger_labels,
)
from bioevent.tasks.events.graph import WORD, Graph, Node
from bioevent.tasks.relations.passages import MENTION_TRAITS, PAIR_TRAITS, Pair, Passage, open_labels
from bioevent.text.sentence import Sentence
from bioevent.text.vectors import WordVectors

IGNORED = -100


@dataclass
class Answers:
    """What one sentence should be labelled. Tokens and nodes are numbered within the sentence."""

    triggers: np.ndarray  # [tokens] trigger label
    judged: np.ndarray  # [tokens] false in a passage, whose events are learnt from its sentences
    joins: np.ndarray  # [tokens] 1 if a mention goes on to the next token, 0 at its edges, else IGNORED
    attributes: np.ndarray  # [nodes, attributes]
    edges: np.ndarray  # [edges, 3] trigger, filler, role label
    mates: np.ndarray  # [pairs, 6] trigger, two fillers, their two roles, whether they share an event


@dataclass
class LinkRows:
    """For the relation detector, with gold if there is any. A sentence that is no passage has no pairs."""

    traits: np.ndarray  # [nodes, traits]
    judged: np.ndarray  # [nodes] whether it is a mention of a passage's last sentence
    sources: np.ndarray  # [nodes] whether it is the source of any relation
    attributes: np.ndarray  # [nodes, mention attributes] IGNORED if the corpus does not annotate it
    habits: np.ndarray  # [nodes, mention attributes]
    pairs: np.ndarray  # [pairs, 2]
    pair_traits: np.ndarray  # [pairs, traits]
    open_labels: np.ndarray  # [pairs, relation labels]
    labels: np.ndarray  # [pairs]


@dataclass
class Example:
    corpus: int
    vectors: np.ndarray  # [tokens, vector size]
    features: np.ndarray  # [tokens, 3 + spelling features] word, tag, whether an entity, spelling
    tree: np.ndarray | None  # [tokens, 4] head, dependency label, depth, height
    nodes: np.ndarray  # [nodes, 2] token, node type
    windows: list[np.ndarray] | None  # a transformer's word pieces
    contextual: np.ndarray | None = None  # [tokens, transformer size] its output, if it is frozen
    answers: Answers | None = None
    links: LinkRows | None = None
    weight: float = 1.0  # in the loss

    def __len__(self) -> int:
        return len(self.features)


class Featurizer:
    """With `every_word`, each word that is no entity becomes a node too, and so a candidate argument."""

    def __init__(
        self, vocabulary: Vocabulary, vectors: WordVectors, transformer: Transformer | None, every_word: bool
    ) -> None:
        self.vectors, self.transformer, self.every_word = vectors, transformer, every_word
        self.vocabulary = vocabulary
        self._indices = {
            name: {item: i for i, item in enumerate(items)} for name, items in asdict(vocabulary).items()
        }

    def index(self, field: str, items: Iterable[str]) -> list[int]:
        indices = self._indices[field]
        return [indices.get(item, 0) for item in items]

    def nodes(self, sentence: Sentence, graph: Graph) -> list[Node]:
        nodes = [Node(token, mention.type, mention.id) for token, mention in sentence.entities]
        if self.every_word:
            entities = {node.token for node in nodes} - {
                edge.filler.token for edge in graph.edges if not edge.filler.mention
            }
            nodes += [Node(token, WORD) for token in range(len(sentence)) if token not in entities]
        return nodes + list(graph.nodes)

    def example(self, sentence: Sentence, graph: Graph, corpus: int = 0) -> Example:
        words = plain_words(sentence)
        features = np.column_stack(
            [
                self.index("words", map(str.lower, words)),
                self.index("tags", tags_and_types(sentence)),
                [not word for word in words],
                [self.index("spellings", spelling(word)) for word in words],
            ]
        ).astype(np.int64)
        tree = None
        if parse := sentence.tree:
            labels = self.index("dependencies", parse.labels)
            tree = np.array([parse.heads, labels, parse.depths, parse.heights], np.int64).T
        nodes = self.nodes(sentence, graph)
        node_types = self.index("node_types", (node.type for node in nodes))
        node_rows = _rows(zip((node.token for node in nodes), node_types, strict=True), 2)
        windows = self.transformer.windows(sentence.words) if self.transformer else None
        return Example(corpus, self.vectors.lookup(sentence.words), features, tree, node_rows, windows)

    def labelled_example(self, sentence: Sentence, graph: Graph, schema: Schema, corpus: int) -> Example:
        example = self.example(sentence, graph, corpus)
        place = {node: i for i, node in enumerate(self.nodes(sentence, graph))}
        roles = self._indices["roles"]

        triggers = np.zeros(len(sentence), np.int64)
        labels = trigger_labels(graph)
        triggers[list(labels)] = self.index("triggers", labels.values())
        attributes = np.zeros((len(place), len(self._indices["attributes"])), np.float32)
        for node, finding in graph.nodes.items():
            attributes[place[node], self.index("attributes", finding.attributes)] = 1
        edges = ((place[a], place[b], roles[label]) for (a, b), label in role_labels(graph).items())
        mates = (
            (
                *(place[node] for node in (a.trigger, a.filler, b.filler)),
                *self.index("roles", (a.role, b.role)),
                frozenset((a, b)) in graph.mates,
            )
            for a, b in graph.possible_mates(schema)
        )
        example.answers = Answers(
            triggers,
            np.ones(len(sentence), bool),
            _joins(sentence, graph),
            attributes,
            _rows(edges, 3),
            _rows(mates, 6),
        )
        if self.vocabulary.has_links:  # It may share a batch with passages.
            example.links = self._blank_links(len(place), pairs=[])
        return example

    def passage_example(self, passage: Passage, schema: Schema, corpus: int = 0) -> Example:
        example = self.labelled_example(passage.sentence, Graph(), schema, corpus)
        assert example.answers
        example.answers.judged[:] = False
        pairs, types = passage.pairs(schema), [mention.type for mention in passage.mentions]
        links = example.links = self._blank_links(len(types), pairs)
        links.traits[:] = [self.index("traits", traits) for traits in passage.traits]
        links.judged[passage.ages.index(0) :] = True
        links.sources[sorted(passage.sources)] = True
        known = [schema.mention_attributes.get(name, ()) for name in types]
        labels = self.vocabulary.mention_attributes
        links.attributes[:] = [[0 if label in own else IGNORED for label in labels] for own in known]
        for mention, attributes in passage.attributes.items():
            links.attributes[mention, self.index("mention_attributes", attributes)] = 1
        links.habits[:] = [passage.habits.get(label, 0) for label in labels]
        for row, (a, b) in enumerate(pairs):
            links.pair_traits[row] = self.index("traits", passage.pair_traits(a, b))
            fits = open_labels(schema, types[a], types[b])
            links.open_labels[row] = [fits.issuperset(label.split()) for label in self.vocabulary.relations]
        relations = (" ".join(sorted(passage.relations.get(pair, ()))) for pair in pairs)
        links.labels[:] = self.index("relations", relations)
        return example

    def _blank_links(self, nodes: int, pairs: list[Pair]) -> LinkRows:
        return LinkRows(
            traits=np.zeros((nodes, MENTION_TRAITS), np.int64),
            judged=np.zeros(nodes, bool),
            sources=np.zeros(nodes, bool),
            attributes=np.zeros((nodes, len(self.vocabulary.mention_attributes)), np.float32),
            habits=np.zeros((nodes, len(self.vocabulary.mention_attributes)), np.float32),
            pairs=_rows(pairs, 2),
            pair_traits=np.zeros((len(pairs), PAIR_TRAITS), np.int64),
            open_labels=np.zeros((len(pairs), len(self.vocabulary.relations)), bool),
            labels=np.zeros(len(pairs), np.int64),
        )


def _joins(sentence: Sentence, graph: Graph) -> np.ndarray:
    """Only the gaps in and next to a mention are learnt, since only they are ever asked about."""
    joins = np.full(len(sentence), IGNORED, np.int64)
    starts, ends = (np.array(offsets) for offsets in zip(*sentence.spans, strict=True))
    for finding in graph.nodes.values():
        first, last = starts.searchsorted(finding.span.start), ends.searchsorted(finding.span.end)
        around = slice(max(first - 1, 0), last + 1)
        joins[around] = np.maximum(joins[around], 0)
        joins[first:last] = 1
    joins[-1] = IGNORED
    return joins


def _rows(rows: Iterable[tuple[int, ...]], width: int) -> np.ndarray:
    return np.array(list(rows), np.int64).reshape(-1, width)
