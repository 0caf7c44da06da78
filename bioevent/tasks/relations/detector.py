"""The relation detector: how two mentions are related, and which attributes each has.

After Tourille, Ferret, Névéol and Tannier (SemEval-2016 Task 12), on the Tree-LSTM's pairs.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from bioevent.annotation.schema import Schema
from bioevent.layers.batch import Tokens
from bioevent.layers.dropout import Dropout
from bioevent.layers.pairs import Pairs
from bioevent.layers.tensors import sigmoid_loss, softmax_loss, take, to_device_of
from bioevent.settings import ModelSettings
from bioevent.tasks.attributes import likely_attributes
from bioevent.tasks.relations.passages import Passage
from bioevent.tasks.relations.pooling import ContextPooling
from bioevent.tasks.relations.targets import RelationLabels, RelationTargets

# A less likely relation adds next to nothing to its bag.
LEAST_PROBABILITY = 0.01


class RelationLogits(NamedTuple):
    relations: Tensor  # [pairs, relation labels]
    sources: Tensor  # [nodes] of being the source of any relation
    attributes: Tensor  # [nodes, attributes]

    def log_odds(self) -> Tensor:
        """[pairs, relation labels] of each label against label 0, none."""
        return self.relations.float() - self.relations[:, :1]

    def probabilities(self, exclusive: bool) -> tuple[Tensor, Tensor]:
        relations = self.relations.softmax(dim=1) if exclusive else self.log_odds().sigmoid()
        return relations, self.attributes.sigmoid()


class RelationDetector(nn.Module):
    def __init__(
        self, labels: RelationLabels, node_size: int, trigger_labels: list[str], settings: ModelSettings
    ) -> None:
        super().__init__()
        self.labels, size = labels, settings.pair_size
        self.features = nn.EmbeddingBag(len(labels.features), size, mode="sum", padding_idx=0)
        nn.init.normal_(self.features.weight, std=0.05)
        self.mentions = nn.Linear(node_size + 2 * settings.lstm_size, size)
        self.sources = nn.Linear(size, 1)
        self.attributes = nn.Linear(size, len(labels.attributes)) if labels.attributes else None
        self.as_ends = nn.Linear(size + 1, 2 * size)
        # Context pooling lowers the scores of small corpora with one relation to a pair.
        self.context = (
            None if labels.exclusive else ContextPooling(2 * settings.lstm_size, trigger_labels, size)
        )
        self.relations = nn.Linear(size, len(labels.relations))
        if not labels.exclusive:
            with torch.no_grad():  # Most pairs have none of the many relations.
                self.relations.bias[0] = math.log(len(labels.relations)) + 1
        self.dropout = Dropout(settings.dropout)
        self.row_names = {name: getattr(labels, name) for name in ("relations", "attributes", "features")}

    def forward(
        self, states: Tensor, triggers: Tensor, tokens: Tokens, pairs: Pairs, targets: RelationTargets
    ) -> RelationLogits:
        """`triggers` are the trigger detector's probabilities [tokens, trigger labels]."""
        nodes = len(targets.features)  # False triggers may follow them.
        sentences = tokens.grid.sentences
        sums = states.new_zeros(tokens.grid.shape[1], states.shape[1])
        sums = sums.index_add(0, to_device_of(states, sentences), states)
        passage_means = sums / to_device_of(states, np.bincount(sentences)).unsqueeze(1)
        around = take(passage_means, sentences[pairs.nodes.tokens[:nodes]])
        mentions = self.mentions(torch.cat([pairs.node_states[:nodes], around], dim=1))
        mentions = self.dropout((mentions + self.features(to_device_of(states, targets.features))).relu())

        sources = self.sources(mentions)
        as_first, as_second = self.as_ends(torch.cat([mentions, sources.sigmoid()], dim=1)).chunk(2, dim=1)
        first, second = targets.pairs.T
        hidden = pairs.between(first, second) + take(as_first, first) + take(as_second, second)
        if self.context:
            hidden = hidden + self.context(states, triggers, tokens, *pairs.nodes.tokens[targets.pairs].T)
        hidden = self.dropout((hidden + self.features(to_device_of(states, targets.pair_features))).relu())
        relations = self.relations(hidden).masked_fill(to_device_of(states, ~targets.allowed), -torch.inf)
        attributes = self.attributes(mentions) if self.attributes else mentions[:, :0]
        return RelationLogits(relations, sources.squeeze(1), attributes)

    def loss(
        self, states: Tensor, triggers: Tensor, tokens: Tokens, pairs: Pairs, targets: RelationTargets
    ) -> Tensor:
        logits, weights = self(states, triggers, tokens, pairs, targets), targets.weights
        pair_weights = weights[targets.pairs[:, 1]]
        if self.labels.exclusive:
            loss = softmax_loss(logits.relations, targets.relations.argmax(axis=1), pair_weights)
        else:
            is_extra = tokens.corpora[pairs.nodes.tokens[targets.pairs[:, 0]]] > 0
            columns = logits.log_odds()[:, 1:], targets.bags[:, 1:], targets.relations[:, 1:]
            loss = bag_loss(*columns, pair_weights, by_best=is_extra)
        return (
            loss
            + sigmoid_loss(logits.sources, targets.sources, weights)
            + sigmoid_loss(logits.attributes, targets.attributes, weights[:, None])
        )

    def decode(
        self, probabilities: Sequence[np.ndarray], passages: Sequence[Passage], schema: Schema
    ) -> None:
        """Adds the relations and attributes to the passages."""
        relations, attributes = probabilities
        pairs = [(passage, pair) for passage in passages for pair in passage.pairs]
        is_likely = relations[:, 1:] > LEAST_PROBABILITY
        if self.labels.exclusive:
            is_likely &= relations[:, 1:] == relations[:, 1:].max(axis=1, keepdims=True, initial=0)
        for row, column in np.argwhere(is_likely).tolist():
            passage, pair = pairs[row]
            for label in self.labels.relations[column + 1].split():
                passage.relations.setdefault(pair, {})[label] = float(relations[row, column + 1])
        mentions = ((passage, *placed) for passage in passages for placed in enumerate(passage.mentions))
        for (passage, i, mention), row in zip(mentions, attributes.tolist(), strict=True):
            if i in passage.last_sentence_mentions and (
                allowed := schema.mention_attributes.get(mention.type)
            ):
                passage.attributes[i] = likely_attributes(row, self.labels.attributes, allowed)


def bag_loss(
    log_odds: Tensor, bags: np.ndarray, gold: np.ndarray, pair_weights: np.ndarray, by_best: np.ndarray
) -> Tensor:
    """The cross-entropy of each bag, which is true if any of its members is. Arrays are [pairs, labels].

    A bag's odds are the sum of its members', or the greatest where `by_best` [pairs] says so. That suits
    distant labels: of sentences from many papers one should state the fact, where a sum lets each hint at it.
    """
    distinct, members = np.unique(bags.ravel(), return_inverse=True)
    is_true, weights, takes_best = np.zeros((3, len(distinct)), np.float32)
    is_true[members[gold.ravel()]] = 1
    weights[members], takes_best[members] = (x.repeat(bags.shape[1]) for x in (pair_weights, by_best))
    least = log_odds.new_full((len(distinct),), 1e-30)  # Above 0, for the labels that the types rule out.
    places, odds = to_device_of(least, members), log_odds.flatten().clamp(max=60).exp()
    total, best = least.index_add(0, places, odds), least.scatter_reduce(0, places, odds, "amax")
    return sigmoid_loss(total.where(to_device_of(least, takes_best == 0), best).log(), is_true, weights)
