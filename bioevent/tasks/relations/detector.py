"""The relation detector: how two given mentions are related, and which attributes each has.

After Tourille, Ferret, Névéol and Tannier (SemEval-2016 Task 12), on the Tree-LSTM's pairs.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from bioevent.annotation.schema import Schema, likely_attributes
from bioevent.layers.batch import Nodes, Tokens
from bioevent.layers.dropout import Dropout
from bioevent.layers.lstm import Grid
from bioevent.layers.pairs import PairEncoder, Pairs
from bioevent.layers.tensors import average, best_labels, sigmoid_loss, softmax_loss, take, to_device_of
from bioevent.settings import ModelSettings
from bioevent.tasks.relations.passages import Passage
from bioevent.tasks.relations.targets import RelationLabels, RelationTargets

# Chosen by cross-validation over e3c train.
RELATION_THRESHOLD = 0.3


class RelationLogits(NamedTuple):
    relations: Tensor  # [pairs, relation labels]
    sources: Tensor  # [nodes] of being the source of any relation
    attributes: Tensor  # [nodes, attributes]

    def probabilities(self) -> tuple[Tensor, Tensor]:
        return self.relations.softmax(dim=1), self.attributes.sigmoid()


class RelationDetector(nn.Module):
    def __init__(self, labels: RelationLabels, node_size: int, settings: ModelSettings) -> None:
        super().__init__()
        self.labels, size = labels, settings.pair_size
        self.features = nn.EmbeddingBag(len(labels.features), size, mode="sum", padding_idx=0)
        nn.init.normal_(self.features.weight, std=0.05)
        self.mentions = nn.Linear(node_size + 2 * settings.lstm_size, size)
        self.sources = nn.Linear(size, 1)
        self.attributes = nn.Linear(size, len(labels.attributes)) if labels.attributes else None
        self.as_ends = nn.Linear(size + 1, 2 * size)
        self.relations = nn.Linear(size, len(labels.relations))
        self.dropout = Dropout(settings.dropout)
        self.row_names = asdict(labels)

    def forward(self, states: Tensor, grid: Grid, pairs: Pairs, targets: RelationTargets) -> RelationLogits:
        nodes = len(targets.features)  # False triggers may follow them.
        sums = states.new_zeros(grid.shape[1], states.shape[1]).index_add(
            0, to_device_of(states, grid.sentences), states
        )
        passages = sums / to_device_of(states, np.bincount(grid.sentences)).unsqueeze(
            1
        )  # the mean state of each
        around = take(passages, grid.sentences[pairs.nodes.tokens[:nodes]])
        mentions = self.mentions(torch.cat([pairs.node_states[:nodes], around], dim=1))
        mentions = self.dropout((mentions + self.features(to_device_of(states, targets.features))).relu())

        sources = self.sources(mentions)
        as_first, as_second = self.as_ends(torch.cat([mentions, sources.sigmoid()], dim=1)).chunk(2, dim=1)
        first, second = targets.pairs.T
        hidden = pairs.between(first, second) + take(as_first, first) + take(as_second, second)
        hidden = self.dropout((hidden + self.features(to_device_of(states, targets.pair_features))).relu())
        relations = self.relations(hidden).masked_fill(to_device_of(states, ~targets.allowed), -torch.inf)
        attributes = self.attributes(mentions) if self.attributes else mentions[:, :0]
        return RelationLogits(relations, sources.squeeze(1), attributes)

    def loss(self, states: Tensor, grid: Grid, pairs: Pairs, targets: RelationTargets) -> Tensor:
        logits, weights = self(states, grid, pairs, targets), targets.weights
        return (
            softmax_loss(logits.relations, targets.relations, weights[targets.pairs[:, 1]])
            + sigmoid_loss(logits.sources, targets.sources, weights)
            + sigmoid_loss(logits.attributes, targets.attributes, weights[:, None])
        )

    def decode(
        self, probabilities: Sequence[np.ndarray], passages: Sequence[Passage], schema: Schema
    ) -> None:
        """Adds the relations and attributes to the passages."""
        relations, attributes = probabilities
        pairs = ((passage, pair) for passage in passages for pair in passage.pairs)
        for (passage, pair), label, confidence in zip(pairs, *best_labels(relations), strict=True):
            if confidence > RELATION_THRESHOLD:
                passage.relations[pair] = dict.fromkeys(
                    self.labels.relations[label].split(), float(confidence)
                )
        mentions = ((passage, *placed) for passage in passages for placed in enumerate(passage.mentions))
        for (passage, i, mention), row in zip(mentions, attributes.tolist(), strict=True):
            if i in passage.last_sentence_mentions and (
                allowed := schema.mention_attributes.get(mention.type)
            ):
                passage.attributes[i] = likely_attributes(row, self.labels.attributes, allowed)


class RelationNetwork(Protocol):
    tree: PairEncoder
    relations: RelationDetector | None


def find_relations(
    members: Sequence[tuple[RelationNetwork, Tokens, Tensor]], passages: Sequence[Passage], schema: Schema
) -> None:
    """Each member is a network, its input for these passages, and its Bi-LSTM's states."""
    entities = [[(token, mention.type) for token, mention in p.sentence.entities] for p in passages]
    probabilities = []
    for network, tokens, states in members:
        detector = network.relations
        assert detector
        nodes = Nodes.of([network.tree.vocabulary.number(in_passage) for in_passage in entities], tokens.grid)
        targets = RelationTargets.join([RelationTargets.of(p, schema, detector.labels) for p in passages])
        pairs = network.tree(states, nodes, tokens.trees)
        probabilities.append(detector(states, tokens.grid, pairs, targets).probabilities())
    assert detector
    detector.decode(average(probabilities), passages, schema)
