"""A network with everything that it needs in order to run."""

from dataclasses import dataclass
from functools import cached_property

from bioevent.annotation.schema import Schema
from bioevent.model.examples import Featurizer
from bioevent.model.network import Network
from bioevent.text.vectors import WordVectors


@dataclass(eq=False)
class Model:
    """`schemas` has one entry for each training corpus, and the first is the one that the model predicts.

    `event_types` are those that it answers for. It may know others, and then finds them as arguments.
    """

    network: Network
    vectors: WordVectors
    schemas: list[Schema]
    event_types: list[str]
    parser: str

    @property
    def schema(self) -> Schema:
        return self.schemas[0]

    @cached_property
    def featurizer(self) -> Featurizer:
        network = self.network
        return Featurizer(
            network.vocabulary, self.vectors, network.embeddings.transformer, network.settings.is_paper
        )

    @cached_property
    def known_types(self) -> list[str]:
        """The event types that its trigger detector can find."""
        labelled = {name for label in self.network.vocabulary.triggers for name in label.split()}
        return [name for name in self.schema.event_types if name in labelled]
