"""The labels that the relation detector chooses from, and passages as arrays for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bioevent.annotation.schema import Schema
from bioevent.layers.inputs import StringLists, frequent, listed
from bioevent.layers.tensors import IGNORED, table
from bioevent.tasks.relations.passages import MENTION_FEATURES, PAIR_FEATURES, Passage, allowed_labels


@dataclass
class RelationLabels(StringLists):
    """A relation label is a set of types with their directions, written with spaces."""

    relations: list[str]
    attributes: list[str]
    features: list[str]

    @classmethod
    def learn(cls, passages: Sequence[Passage]) -> "RelationLabels":
        features = [
            f for passage in passages for i in passage.last_sentence_mentions for f in passage.features[i]
        ]
        features += [
            f for passage in passages for pair in passage.pairs for f in passage.pair_features(*pair)
        ]
        return cls(
            relations=listed(" ".join(sorted(types)) for p in passages for types in p.relations.values()),
            attributes=sorted(
                {label for p in passages for labels in p.attributes.values() for label in labels}
            ),
            features=frequent(features, min_uses=2),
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
    relations: np.ndarray  # [pairs] relation label

    @classmethod
    def blank(cls, nodes: int, labels: RelationLabels, pairs: int = 0) -> "RelationTargets":
        """As it is, for a sentence that teaches only events and shares a batch with passages."""
        return cls(
            features=np.zeros((nodes, MENTION_FEATURES), np.int64),
            weights=np.zeros(nodes, np.float32),
            sources=np.zeros(nodes, bool),
            attributes=np.zeros((nodes, len(labels.attributes)), np.float32),
            pairs=np.zeros((pairs, 2), np.int64),
            pair_features=np.zeros((pairs, PAIR_FEATURES), np.int64),
            allowed=np.zeros((pairs, len(labels.relations)), bool),
            relations=np.zeros(pairs, np.int64),
        )

    @classmethod
    def of(cls, passage: Passage, schema: Schema, labels: RelationLabels) -> "RelationTargets":
        types = [mention.type for mention in passage.mentions]
        targets = cls.blank(len(types), labels, len(passage.pairs))
        targets.features[:] = [labels.index("features", features) for features in passage.features]
        targets.weights[passage.last_sentence_mentions] = 1
        targets.sources[sorted(passage.sources)] = True
        for mention, name in enumerate(types):
            annotated = schema.mention_attributes.get(name, ())
            targets.attributes[mention] = [
                0 if label in annotated else IGNORED for label in labels.attributes
            ]
            targets.attributes[mention, labels.index("attributes", passage.attributes.get(mention, ()))] = 1
        targets.pairs = table(passage.pairs, 2)
        for row, (a, b) in enumerate(passage.pairs):
            targets.pair_features[row] = labels.index("features", passage.pair_features(a, b))
            allowed = allowed_labels(schema, types[a], types[b])
            targets.allowed[row] = [allowed.issuperset(label.split()) for label in labels.relations]
        gold = (" ".join(sorted(passage.relations.get(pair, ()))) for pair in passage.pairs)
        targets.relations[:] = labels.index("relations", gold)
        return targets

    @classmethod
    def join(cls, passages: Sequence["RelationTargets"]) -> "RelationTargets":
        batch = cls(*map(np.concatenate, zip(*(vars(p).values() for p in passages), strict=True)))
        nodes = np.array([len(passage.features) for passage in passages])
        batch.pairs += (nodes.cumsum() - nodes).repeat([len(passage.pairs) for passage in passages])[:, None]
        return batch
