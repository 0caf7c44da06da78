"""Annotated documents as the network's training examples, and batches of those."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor

from bioevent.annotation.document import Document
from bioevent.annotation.schema import Schema
from bioevent.layers.batch import Nodes, Tokens
from bioevent.layers.inputs import SentenceInput, Vocabulary
from bioevent.layers.tensors import Tensors, join
from bioevent.tasks.events.encoding import encode, only_event_types
from bioevent.tasks.events.graph import Graph
from bioevent.tasks.events.targets import EventLabels, EventTargets
from bioevent.tasks.relations.passages import Passage, encode_passages, learn_reach, split_passages
from bioevent.tasks.relations.targets import RelationLabels, RelationTargets
from bioevent.text.sentence import Sentence


@dataclass
class LabelledCorpus:
    """One corpus, parsed, with its gold: sentences for events, and passages for relations."""

    schema: Schema
    sentences: list[tuple[Sentence, Graph]]
    passages: list[list[Passage]]  # by document

    @classmethod
    def of(
        cls, documents: Sequence[Document], parsed: Sequence[Sequence[Sentence]], schema: Schema
    ) -> "LabelledCorpus":
        corpus = cls(replace(schema, reach=learn_reach(documents, parsed)), [], [])
        for document, sentences in zip(documents, parsed, strict=True):
            if schema.has_triggers:
                graphs = zip(sentences, encode(document, sentences, schema), strict=True)
                corpus.sentences += [(s, graph) for s, graph in graphs if schema.may_hold_events(s.entities)]
            if schema.has_relations_or_attributes:
                passages = split_passages(document, sentences, corpus.schema)
                encode_passages(document, passages)
                corpus.passages += [passages] if passages else []
        return corpus

    def with_events_of(self, other: "LabelledCorpus") -> "LabelledCorpus":
        return LabelledCorpus(self.schema.with_events_of(other.schema), other.sentences, self.passages)

    def only_event_types(self, event_types: Sequence[str]) -> "LabelledCorpus":
        sentences = [(s, only_event_types(graph, event_types, self.schema)) for s, graph in self.sentences]
        return replace(self, sentences=sentences, passages=[])


@dataclass
class Labels:
    """Every string that the network knows: the shared layers' inputs, and each task's outputs."""

    vocabulary: Vocabulary
    events: EventLabels
    relations: RelationLabels

    @classmethod
    def learn(cls, corpora: Mapping[str, LabelledCorpus]) -> "Labels":
        with_graphs = [pair for corpus in corpora.values() for pair in corpus.sentences]
        passages = [passage for corpus in corpora.values() for each in corpus.passages for passage in each]
        sentences = [sentence for sentence, _ in with_graphs] + [passage.sentence for passage in passages]
        return cls(
            Vocabulary.learn({name: corpus.schema for name, corpus in corpora.items()}, sentences),
            EventLabels.learn([graph for _, graph in with_graphs]),
            RelationLabels.learn(passages, any(corpus.schema.bags for corpus in corpora.values())),
        )


@dataclass
class Example:
    """A sentence, a passage, or the passages of a document whose bags must share a batch, as arrays."""

    sentences: list[SentenceInput]
    nodes: list[np.ndarray]  # for each sentence, [nodes, 2] token, node type
    events: EventTargets
    relations: RelationTargets
    first_row: int = 0  # the place of its first token among those of all training examples

    @property
    def rows(self) -> np.ndarray:
        return self.first_row + np.arange(sum(map(len, self.sentences)))

    def __len__(self) -> int:
        """Its widest sentence, in tokens or word pieces. The others are padded to it."""
        return max(sentence.width for sentence in self.sentences)


@dataclass
class Batch(Tensors):
    tokens: Tokens
    nodes: Nodes
    events: EventTargets
    relations: RelationTargets
    rows: Tensor  # [tokens] their places among all training tokens

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Batch":
        tokens = Tokens.of([sentence for example in examples for sentence in example.sentences])
        return cls(
            tokens,
            Nodes.of([nodes for example in examples for nodes in example.nodes], tokens.grid),
            EventTargets.join([example.events for example in examples]),
            RelationTargets.join([example.relations for example in examples]),
            join(example.rows for example in examples),
        )
