"""A network with everything that it needs in order to run."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from bioevent.annotation.schema import Schema
from bioevent.layers.inputs import SentenceInput, Vocabulary
from bioevent.layers.transformer import Transformer
from bioevent.model.examples import Example, LabelledCorpus, Labels
from bioevent.model.network import Network
from bioevent.settings import ModelSettings
from bioevent.tasks.events.graph import Graph
from bioevent.tasks.events.targets import EventLabels, EventTargets, list_nodes
from bioevent.tasks.relations.targets import RelationLabels, RelationTargets
from bioevent.text.sentence import Sentence
from bioevent.text.vectors import WordVectors


@dataclass(eq=False)
class Model:
    """`schemas` has one entry for each training corpus, and the first is the one that the model predicts.

    It predicts `event_types`. It may have learnt other types too, and then finds those only as arguments.
    """

    network: Network
    vectors: WordVectors
    schemas: list[Schema]
    event_types: list[str]
    parser: str

    @property
    def schema(self) -> Schema:
        return self.schemas[0]

    @property
    def predicts_every_type(self) -> bool:
        return set(self.event_types) == self.schema.event_types.keys()

    @property
    def learnt_types(self) -> list[str]:
        """The event types that its trigger detector can find."""
        labelled = " ".join(self.network.labels.events.triggers).split()
        return [name for name in self.schema.event_types if name in labelled]

    def input(self, sentence: Sentence) -> SentenceInput:
        network = self.network
        return SentenceInput.of(sentence, network.vocabulary, self.vectors, network.embeddings.transformer)

    def examples(self, corpora: Iterable[LabelledCorpus], extra_weight: float = 1.0) -> Iterator[Example]:
        """`extra_weight` is that of every corpus but the first."""
        labels, every_word = self.network.labels, self.network.settings.is_paper
        for index, corpus in enumerate(corpora):
            units = [(sentence, graph, None) for sentence, graph in corpus.sentences]
            for sentence, graph, passage in [*units, *((p.sentence, Graph(), p) for p in corpus.passages)]:
                nodes = list_nodes(sentence, graph, every_word)
                events = EventTargets.of(sentence, graph, nodes, corpus.schema, labels.events)
                relations = RelationTargets.blank(len(nodes), labels.relations)
                if passage:
                    relations = RelationTargets.of(passage, corpus.schema, labels.relations)
                events.weights *= 0 if passage else extra_weight if index else 1
                relations.weights *= extra_weight if index else 1
                encoded = replace(self.input(sentence), corpus=index)
                yield Example(encoded, labels.vocabulary.number(nodes), events, relations)

    def to_dict(self) -> dict[str, Any]:
        """All but the weights and the word vectors."""
        transformer = self.network.embeddings.transformer
        return {
            "event_types": self.event_types,
            "parser": self.parser,
            "schemas": [schema.to_dict() for schema in self.schemas],
            "settings": asdict(self.network.settings),
            "transformer": transformer.describe() if transformer else None,
            **asdict(self.network.labels),
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], vectors: WordVectors) -> "Model":
        schemas = [Schema.from_dict(schema) for schema in saved["schemas"]]
        labels = Labels(
            Vocabulary(**saved["vocabulary"]),
            EventLabels(**saved["events"]),
            RelationLabels(**saved["relations"]),
        )
        transformer = Transformer.described(saved["transformer"]) if saved["transformer"] else None
        network = Network(labels, schemas, vectors.size, ModelSettings(**saved["settings"]), transformer)
        return cls(network, vectors, schemas, saved["event_types"], saved["parser"])
