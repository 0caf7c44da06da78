"""From encoded passages to their relations and attributes, by one network or by the average of several."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from torch import Tensor

from bioevent.annotation.schema import Schema
from bioevent.layers.batch import Nodes, Tokens
from bioevent.layers.pairs import PairEncoder
from bioevent.layers.tensors import average
from bioevent.tasks.relations.detector import RelationDetector
from bioevent.tasks.relations.passages import Passage
from bioevent.tasks.relations.targets import RelationTargets

# A passage whose relations are all less likely is not shown to the rest of an ensemble.
SCREENING_PROBABILITY = 0.1

Finder = Callable[[Sequence[Passage]], None]


class RelationNetwork(Protocol):
    def trigger_probabilities(self, states: Tensor) -> Tensor: ...

    tree: PairEncoder
    relations: RelationDetector | None


def find_relations(
    members: Sequence[tuple[RelationNetwork, Tokens, Tensor]], passages: Sequence[Passage], schema: Schema
) -> None:
    """Each member is a network, its input for these passages, and its Bi-LSTM's states."""
    entities = [[(token, mention.type) for token, mention in p.sentence.entities] for p in passages]
    probabilities, labels = [], None
    for network, tokens, states in members:
        detector = network.relations
        assert detector
        if detector.labels != labels:  # The members of one run number the features alike.
            labels = detector.labels
            targets = RelationTargets.join([RelationTargets.of(p, schema, labels) for p in passages])
        nodes = Nodes.of([network.tree.vocabulary.number(in_passage) for in_passage in entities], tokens.grid)
        pairs = network.tree(states, nodes, tokens.trees)
        logits = detector(states, network.trigger_probabilities(states), tokens, pairs, targets)
        probabilities.append(logits.probabilities(detector.labels.exclusive))
    assert detector
    detector.decode(average(probabilities), passages, schema)


def find_with_screening(passages: Sequence[Passage], first: Finder, others: Finder, members: int) -> None:
    """Most passages state no fact. An ensemble's first member tells which, and the others skip those."""
    first([passage for passage in passages if len(set(passage.names)) > 1])
    likely = [passage for passage in passages if passage.likeliest_relation > SCREENING_PROBABILITY]
    copies = [replace(passage, relations={}) for passage in likely]
    others(copies)
    for passage, copy in zip(likely, copies, strict=True):
        passage.average_with(copy, 1 - 1 / members)
