"""A network with everything that it needs in order to run."""

from collections.abc import Iterable, Iterator, Sequence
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
from bioevent.tasks.relations.passages import Passage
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
    def finds_triggers(self) -> bool:
        return len(self.network.labels.events.triggers) > 1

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
        first_row = 0
        for index, corpus in enumerate(corpora):
            schema = corpus.schema
            examples = [self._event_example(*pair, schema) for pair in corpus.sentences]
            for passages in corpus.passages:
                groups = [passages] if schema.bags else [[passage] for passage in passages]
                examples += [self._relation_example(group, schema) for group in groups]
            for example in examples:
                example.events.weights *= extra_weight if index else 1
                example.relations.weights *= extra_weight if index else 1
                sentences = [replace(sentence, corpus=index) for sentence in example.sentences]
                yield replace(example, sentences=sentences, first_row=first_row)
                first_row += len(example.rows)

    def _event_example(self, sentence: Sentence, graph: Graph, schema: Schema) -> Example:
        labels, nodes = self.network.labels, list_nodes(sentence, graph, self.network.settings.is_paper)
        return Example(
            [self.input(sentence)],
            [labels.vocabulary.number(nodes)],
            EventTargets.of(sentence, graph, nodes, schema, labels.events),
            RelationTargets.blank(len(nodes), labels.relations),
        )

    def _relation_example(self, passages: Sequence[Passage], schema: Schema) -> Example:
        parts = [self._event_example(passage.sentence, Graph(), schema) for passage in passages]
        events = EventTargets.join([part.events for part in parts])
        events.weights *= 0
        labels = self.network.labels.relations
        return Example(
            [part.sentences[0] for part in parts],
            [part.nodes[0] for part in parts],
            events,
            RelationTargets.of_document(passages, schema, labels)
            if schema.bags
            else RelationTargets.of(passages[0], schema, labels),
        )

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
