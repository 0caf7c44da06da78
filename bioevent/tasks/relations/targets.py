"""The labels that the relation detector chooses from, and passages as arrays for it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from bioevent.annotation.schema import Schema
from bioevent.layers.inputs import StringLists, frequent, listed
from bioevent.layers.tensors import IGNORED, table
from bioevent.tasks.relations.bags import bag_of
from bioevent.tasks.relations.features import MENTION_FEATURES, PAIR_FEATURES, describe
from bioevent.tasks.relations.passages import (
    Passage,
    allowed_labels,
    read_label,
)


@dataclass
class RelationLabels(StringLists):
    """A relation label is a type with its direction. In a checkpoint of version 2 it can be several.

    The labels are `exclusive`, and then compete in a softmax, if there are no bags and no pair in training
    has two relations.
    """

    relations: list[str]
    attributes: list[str]
    features: list[str]
    exclusive: bool

    @classmethod
    def learn(cls, passages: Sequence[Passage], bags: bool) -> "RelationLabels":
        by_pair = [labels for passage in passages for labels in passage.relations.values()]
        exclusive = not bags and all(len(labels) == 1 for labels in by_pair)
        features: list[str] = []
        for passage in passages:
            mentions, pairs = describe(passage, with_syntax=exclusive)
            features += chain(*mentions[passage.last_sentence_mentions.start :], *pairs)
        return cls(
            relations=listed(label for labels in by_pair for label in labels),
            attributes=sorted(
                {label for p in passages for labels in p.attributes.values() for label in labels}
            ),
            features=frequent(features, min_uses=2),
            exclusive=exclusive,
        )

    def __bool__(self) -> bool:
        """Whether there is anything to predict."""
        return len(self.relations) > 1 or bool(self.attributes)


@dataclass
class RelationTargets:
    """The pairs of one passage or of a batch, with gold if the passage has any."""

    features: np.ndarray  # [nodes, mention features]
    weights: np.ndarray  # [nodes] in the loss; 0 outside a passage's last sentence
    sources: np.ndarray  # [nodes] whether it is the source of any relation
    attributes: np.ndarray  # [nodes, attributes] IGNORED if the corpus does not annotate it
    pairs: np.ndarray  # [pairs, 2] nodes
    pair_features: np.ndarray  # [pairs, pair features]
    allowed: np.ndarray  # [pairs, relation labels]
    relations: np.ndarray  # [pairs, relation labels] whether the pair has it; label 0, none, is never set
    bags: np.ndarray  # [pairs, relation labels] ids; entries with the same id state the same fact

    @classmethod
    def blank(cls, nodes: int, labels: RelationLabels, pairs: int = 0) -> "RelationTargets":
        """Empty targets, which a sentence that teaches only events keeps."""
        return cls(
            features=np.zeros((nodes, MENTION_FEATURES), np.int64),
            weights=np.zeros(nodes, np.float32),
            sources=np.zeros(nodes, np.float32),
            attributes=np.zeros((nodes, len(labels.attributes)), np.float32),
            pairs=np.zeros((pairs, 2), np.int64),
            pair_features=np.zeros((pairs, PAIR_FEATURES), np.int64),
            allowed=np.zeros((pairs, len(labels.relations)), bool),
            relations=np.zeros((pairs, len(labels.relations)), bool),
            bags=np.arange(pairs * len(labels.relations)).reshape(pairs, len(labels.relations)),
        )

    @classmethod
    def of(cls, passage: Passage, schema: Schema, labels: RelationLabels) -> "RelationTargets":
        types = [mention.type for mention in passage.mentions]
        targets = cls.blank(len(types), labels, len(passage.pairs))
        described = describe(passage, with_syntax=labels.exclusive)
        for array, rows in zip((targets.features, targets.pair_features), described, strict=True):
            if rows:
                array[:, : len(rows[0])] = [labels.index("features", features) for features in rows]
        targets.weights[passage.last_sentence_mentions] = 1
        targets.sources[sorted(passage.sources)] = 1
        for mention, name in enumerate(types):
            annotated = schema.mention_attributes.get(name, ())
            targets.attributes[mention] = [
                0 if label in annotated else IGNORED for label in labels.attributes
            ]
            targets.attributes[mention, labels.index("attributes", passage.attributes.get(mention, ()))] = 1
        targets.pairs = table(passage.pairs, 2)
        allowed = {}
        for first, second in {(types[a], types[b]) for a, b in passage.pairs}:
            names = allowed_labels(schema, first, second)
            allowed[first, second] = [names.issuperset(label.split()) for label in labels.relations]
        for row, (a, b) in enumerate(passage.pairs):
            targets.allowed[row] = allowed[types[a], types[b]]
            if gold := passage.relations.get((a, b)):
                targets.relations[row, labels.index("relations", gold)] = True
        return targets

    @classmethod
    def of_document(
        cls, passages: Sequence[Passage], schema: Schema, labels: RelationLabels
    ) -> "RelationTargets":
        """All of a document's passages, with a bag for each fact that they could state."""
        targets = cls.join([cls.of(passage, schema, labels) for passage in passages])
        targets.sources[:] = IGNORED  # A document's fact does not say which mention is its source.
        names = [name for passage in passages for name in passage.names]
        first_places: dict[Hashable, int] = {}
        for row, column in np.argwhere(targets.allowed[:, 1:]).tolist():
            first, second = (names[node] for node in targets.pairs[row])
            bag = bag_of(*read_label(labels.relations[column + 1], first, second), schema)
            targets.bags[row, column + 1] = first_places.setdefault(bag, targets.bags[row, column + 1])
        return targets

    @classmethod
    def join(cls, parts: Sequence["RelationTargets"]) -> "RelationTargets":
        batch = cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))
        nodes, pairs = np.array([(len(part.features), len(part.pairs)) for part in parts]).T
        batch.pairs += (nodes.cumsum() - nodes).repeat(pairs)[:, None]
        batch.bags += (pairs.cumsum() - pairs).repeat(pairs)[:, None] * batch.bags.shape[1]
        return batch
