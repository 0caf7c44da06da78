"""Annotated documents as the network's training examples, and batches of those."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bioevent.annotation.document import Document
from bioevent.annotation.schema import Schema
from bioevent.layers.batch import Nodes, Tokens
from bioevent.layers.inputs import SentenceInput, Vocabulary
from bioevent.layers.tensors import Tensors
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
    passages: list[Passage]

    @classmethod
    def of(
        cls, documents: Sequence[Document], parsed: Sequence[Sequence[Sentence]], schema: Schema
    ) -> "LabelledCorpus":
        corpus = cls(replace(schema, reach=learn_reach(documents, parsed)), [], [])
        for document, sentences in zip(documents, parsed, strict=True):
            if schema.event_types:
                graphs = zip(sentences, encode(document, sentences, schema), strict=True)
                corpus.sentences += [(s, graph) for s, graph in graphs if schema.may_hold_events(s.entities)]
            if schema.has_relations_or_attributes:
                passages = split_passages(document, sentences, corpus.schema)
                encode_passages(document, passages)
                corpus.passages += passages
        return corpus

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
        passages = [passage for corpus in corpora.values() for passage in corpus.passages]
        sentences = [sentence for sentence, _ in with_graphs] + [passage.sentence for passage in passages]
        return cls(
            Vocabulary.learn({name: corpus.schema for name, corpus in corpora.items()}, sentences),
            EventLabels.learn([graph for _, graph in with_graphs]),
            RelationLabels.learn(passages),
        )


@dataclass
class Example:
    """A sentence or a passage as arrays, made once and reused in every epoch."""

    sentence: SentenceInput
    nodes: np.ndarray  # [nodes, 2] token, node type
    events: EventTargets
    relations: RelationTargets

    def __len__(self) -> int:
        return len(self.sentence)


@dataclass
class Batch(Tensors):
    tokens: Tokens
    nodes: Nodes
    events: EventTargets
    relations: RelationTargets

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Batch":
        tokens = Tokens.of([example.sentence for example in examples])
        return cls(
            tokens,
            Nodes.of([example.nodes for example in examples], tokens.grid),
            EventTargets.join([example.events for example in examples]),
            RelationTargets.join([example.relations for example in examples]),
        )
