"""The trigger detector: a softmax over each token's Bi-LSTM state."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from bioevent.annotation.document import Span
from bioevent.annotation.schema import Schema
from bioevent.layers.batch import Nodes
from bioevent.layers.lstm import Grid
from bioevent.layers.tensors import sigmoid_loss, softmax_loss, to_device_of
from bioevent.settings import ModelSettings
from bioevent.tasks.events.graph import Graph, Node, ScoredNode
from bioevent.tasks.events.targets import EventLabels, EventTargets
from bioevent.text.sentence import Sentence

# Training shows the argument detector any false trigger this likely, so that it learns to turn them down.
FALSE_TRIGGER_PROBABILITY = 0.1


class TriggerLogits(NamedTuple):
    labels: Tensor  # [tokens, trigger labels]
    joins: Tensor  # [tokens] of a trigger going on to the next token

    def probabilities(self) -> tuple[Tensor, Tensor]:
        return self.labels.float().softmax(dim=1), self.joins.sigmoid()


class TriggerDetector(nn.Module):
    """Labels the head token of each trigger or site, and says how far it extends from there."""

    def __init__(self, labels: EventLabels, node_types: Sequence[str], settings: ModelSettings) -> None:
        super().__init__()
        self.settings, self.node_types = settings, node_types
        size = settings.lstm_size * (1 if settings.is_paper else 2)
        self.labels = nn.Linear(size, len(labels.triggers))
        self.joins = nn.Linear(size, 2)
        # Nearly every token is no trigger. Starting so keeps the first epoch's candidates few.
        with torch.no_grad():
            self.labels.bias[0] = torch.tensor(20.0 * len(labels.triggers)).log()
        # [trigger labels, node types] whether the label includes the type
        self.label_types = np.array([[t in label.split() for t in node_types] for label in labels.triggers])
        self.row_names = {"labels": labels.triggers}

    def forward(self, states: Tensor) -> TriggerLogits:
        if self.settings.is_paper:  # The paper averages the two directions.
            states = states.unflatten(1, (2, -1)).mean(dim=1)
        as_left, as_right = self.joins(states).unbind(1)
        return TriggerLogits(self.labels(states), as_left + as_right.roll(-1))

    def loss(self, logits: TriggerLogits, targets: EventTargets, type_weights: np.ndarray) -> Tensor:
        """l1. A token weighs as much as the heaviest type that it has, or that it is taken to have."""
        label_weights = (self.label_types * type_weights).max(axis=1).clip(type_weights.min())
        predicted = to_device_of(logits.joins, label_weights)[logits.labels.argmax(dim=1)]
        weights = predicted.maximum(to_device_of(predicted, label_weights[targets.triggers]))
        weights = weights * to_device_of(weights, targets.weights)
        loss = softmax_loss(logits.labels, targets.triggers, weights)
        return loss + sigmoid_loss(logits.joins, targets.joins, weights)

    def add_false_triggers(self, nodes: Nodes, logits: TriggerLogits, targets: EventTargets) -> Nodes:
        """The gold nodes, followed by the likely mistakes. The paper trains on gold alone."""
        if self.settings.is_paper:
            return nodes
        labels = logits.labels.detach().float().softmax(dim=1).cpu().numpy()
        likely = labels @ self.label_types > FALSE_TRIGGER_PROBABILITY  # [tokens, node types]
        tokens, types = (
            likely & ~self.label_types[targets.triggers] & (targets.weights > 0)[:, None]
        ).nonzero()
        return Nodes(np.concatenate([nodes.tokens, tokens]), np.concatenate([nodes.types, types]))

    def decode(
        self, probabilities: Sequence[np.ndarray], sentences: Sequence[Sentence], grid: Grid, schema: Schema
    ) -> list[Graph]:
        """For each sentence, a graph with nodes but no edges yet."""
        labels, joins = probabilities
        in_schema = [name in schema.event_types or name in schema.found_types for name in self.node_types]
        types = labels @ (self.label_types & np.array(in_schema))  # [tokens, node types]
        graphs = [Graph() for _ in sentences]
        for place, node_type in np.argwhere(types > self.settings.trigger_threshold).tolist():
            index = grid.sentences[place]
            first = int(grid.first_tokens[index])
            span = _extend(sentences[index], place - first, joins[first:])
            node = Node(place - first, self.node_types[node_type])
            graphs[index].nodes[node] = ScoredNode(span, float(types[place, node_type]))
        return graphs


def _extend(sentence: Sentence, head: int, joins: np.ndarray) -> Span:
    """Grows a trigger outwards from its head, but never into an entity."""
    entities = {token for token, _ in sentence.entities}
    first = last = head
    while first > 0 and joins[first - 1] > 0.5 and first - 1 not in entities:
        first -= 1
    while last + 1 < len(sentence) and joins[last] > 0.5 and last + 1 not in entities:
        last += 1
    return Span(sentence.spans[first].start, sentence.spans[last].end)
