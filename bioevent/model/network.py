"""The method of Yu et al. (2020): two detectors on shared layers, trained on loss = l1 + l2."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn

from bioevent.annotation.schema import Schema
from bioevent.layers.batch import Tokens
from bioevent.layers.dropout import Dropout
from bioevent.layers.embeddings import Embeddings
from bioevent.layers.lstm import BiLSTM
from bioevent.layers.pairs import PairEncoder, PathEncoder, TreeEncoder
from bioevent.layers.tensors import TYPICAL_SENTENCE_TOKENS
from bioevent.layers.transformer import Transformer
from bioevent.model.examples import Batch, Labels
from bioevent.settings import ModelSettings
from bioevent.tasks.events.arguments import ArgumentDetector
from bioevent.tasks.events.triggers import TriggerDetector
from bioevent.tasks.relations.detector import RelationDetector


class Network(nn.Module):
    """`schemas` are those of the training corpora, in the order of `labels.vocabulary.corpora`."""

    def __init__(
        self,
        labels: Labels,
        schemas: Sequence[Schema],
        vector_size: int,
        settings: ModelSettings,
        transformer: Transformer | None = None,
    ) -> None:
        super().__init__()
        vocabulary = labels.vocabulary
        self.labels, self.vocabulary, self.settings = labels, vocabulary, settings
        self.embeddings = Embeddings(vocabulary, vector_size, settings, transformer)
        self.lstm = BiLSTM(self.embeddings.size, settings.lstm_size, settings.lstm_layers, settings.dropout)
        self.dropout = Dropout(settings.dropout)
        self.triggers = TriggerDetector(labels.events, vocabulary.node_types, settings)
        self.tree: PairEncoder = (PathEncoder if settings.is_paper else TreeEncoder)(vocabulary, settings)
        self.arguments = ArgumentDetector(labels.events, schemas, self.tree, settings)
        self.relations = None
        if labels.relations:
            self.relations = RelationDetector(
                labels.relations, self.tree.node_size, labels.events.triggers, settings
            )

    def forward(self, tokens: Tokens) -> Tensor:
        """Steps 1 and 2, for prediction: the Bi-LSTM's states [tokens, 2 * lstm_size]."""
        return self.lstm(self.embeddings(tokens), tokens.grid)

    def loss(self, batch: Batch, type_weights: np.ndarray, noise: Tensor | float = 0) -> dict[str, Tensor]:
        """`type_weights` is [node types]. `noise` is [tokens, embedding size]."""
        tokens, gold = batch.tokens, batch.events
        # 1. Each token is its word2vec vector and the embedding of its part of speech.
        embedded = self.embeddings(tokens) + noise
        # 2. A Bi-LSTM reads the sentence. Both detectors share it.
        states = self.dropout(self.lstm(embedded, tokens.grid))
        # 3. The trigger detector labels each token.
        triggers = self.triggers(states)
        l1 = self.triggers.loss(triggers, gold, type_weights)
        # 4. A Tree-LSTM runs up and down the dependency tree, and encodes pairs of triggers and entities.
        nodes = self.triggers.add_false_triggers(batch.nodes, triggers, gold)
        pairs = self.tree(
            states, nodes, tokens.trees, None if self.relations else self.arguments.is_trigger(nodes)
        )
        # 5. The argument detector gives each pair a role. Relations are labelled on the same pairs.
        l2 = self.arguments.loss(pairs, tokens, gold, type_weights)
        if self.relations:
            l2 = l2 + self.relations.loss(states, triggers.probabilities()[0], tokens, pairs, batch.relations)
        loss = l1 + l2
        scale = TYPICAL_SENTENCE_TOKENS / len(states)
        return {"l1": l1 * scale, "l2": l2 * scale, "loss": loss * scale}

    def trigger_probabilities(self, states: Tensor) -> Tensor:
        """[tokens, trigger labels], which the relation detector reads."""
        return self.triggers(states).probabilities()[0]
