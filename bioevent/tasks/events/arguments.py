"""The argument detector: the role of each candidate, and which arguments of a trigger share an event."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from bioevent.annotation.schema import WORD, Schema
from bioevent.layers.batch import Nodes, Tokens
from bioevent.layers.dropout import Dropout
from bioevent.layers.pairs import PairEncoder, Pairs
from bioevent.layers.tensors import best_labels, sigmoid_loss, softmax_loss, take, to_device_of
from bioevent.limits import MAX_TRIGGER_ARGUMENTS
from bioevent.settings import ModelSettings
from bioevent.tasks.attributes import likely_attributes
from bioevent.tasks.events.graph import NO_ARGUMENTS, Edge, Graph, Node
from bioevent.tasks.events.targets import EventLabels, EventTargets


class Candidates(NamedTuple):
    """Each trigger, paired with each node of its sentence that could fill one of its roles."""

    triggers: np.ndarray  # [candidates] nodes
    fillers: np.ndarray  # [candidates] nodes
    allowed_roles: np.ndarray  # [candidates, role labels]
    found: np.ndarray  # [found nodes] the triggers and sites, which may have attributes


class ArgumentLogits(NamedTuple):
    roles: Tensor  # [candidates, role labels]
    attributes: Tensor  # [found nodes, attributes]

    def probabilities(self) -> tuple[Tensor, Tensor]:
        return self.roles.softmax(dim=1), self.attributes.sigmoid()


class ArgumentDetector(nn.Module):
    """`schemas` are those of the training corpora. Only the roles that a corpus's schema allows compete."""

    def __init__(
        self, labels: EventLabels, schemas: Sequence[Schema], encoder: PairEncoder, settings: ModelSettings
    ) -> None:
        super().__init__()
        self.labels, self.settings, node_types = labels, settings, encoder.vocabulary.node_types
        # The default's pairs are a hidden layer. The paper's go straight to the softmax.
        self.hidden = (
            nn.Identity() if settings.is_paper else nn.Sequential(nn.ReLU(), Dropout(settings.dropout))
        )
        self.roles = nn.Linear(encoder.size, len(labels.roles))
        self.role_embeddings = nn.Embedding(len(labels.roles), settings.tag_size)
        self.same_event = _perceptron(3 * encoder.size + 2 * settings.tag_size, 1, settings)
        self.attributes = None
        if labels.attributes:
            self.attributes = _perceptron(encoder.node_size, len(labels.attributes), settings)
        # [corpora, trigger types, filler types + 1, role labels]. The last filler is the trigger itself.
        self.allowed = np.stack([_allowed_roles(schema, node_types, labels.roles) for schema in schemas])
        self.is_found_type = np.isin(node_types, " ".join(labels.triggers).split())
        self.row_names = {
            "roles": labels.roles,
            "role_embeddings": labels.roles,
            "attributes.3": labels.attributes,
        }

    def is_trigger(self, nodes: Nodes) -> np.ndarray:
        """[nodes] Sites count too, as the trigger detector finds them."""
        return self.is_found_type[nodes.types]

    def candidates(self, nodes: Nodes, tokens: Tokens) -> Candidates:
        sentences = tokens.grid.sentences[nodes.tokens]
        found = np.flatnonzero(self.is_trigger(nodes))
        rows, fillers = (sentences[found, None] == sentences).nonzero()
        triggers = found[rows]
        filler_types = np.where(triggers == fillers, -1, nodes.types[fillers])
        roles = self.allowed[tokens.corpora[nodes.tokens[triggers]], nodes.types[triggers], filler_types]
        kept = roles[:, 1:].any(axis=1)
        return Candidates(triggers[kept], fillers[kept], roles[kept], found)

    def forward(self, pairs: Pairs, candidates: Candidates) -> ArgumentLogits:
        roles = self.roles(self.hidden(pairs.between(candidates.triggers, candidates.fillers)))
        found = take(pairs.node_states, candidates.found)
        return ArgumentLogits(
            roles.masked_fill(to_device_of(roles, ~candidates.allowed_roles), -torch.inf),
            found[:, :0] if self.attributes is None else self.attributes(found),
        )

    def same_event_logits(self, pairs: Pairs, rows: np.ndarray) -> Tensor:
        """Rows of a trigger, two fillers and their two roles [rows, 5] to logits [rows].

        The path between the two fillers tells "A binds B" from "A and B bind".
        """
        sides = self.hidden(pairs.between(rows[:, [0, 0, 1]].ravel(), rows[:, [1, 2, 2]].ravel()))
        roles = self.role_embeddings(to_device_of(sides, rows[:, 3:5]))
        features = [sides.view(len(rows), 3 * sides.shape[1]), roles.flatten(1)]
        return self.same_event(torch.cat(features, dim=1)).squeeze(1)

    def loss(self, pairs: Pairs, tokens: Tokens, targets: EventTargets, type_weights: np.ndarray) -> Tensor:
        """l2: roles, shared events and attributes. False triggers come last, and have no roles."""
        nodes, gold_nodes = pairs.nodes, len(targets.attributes)
        weights = targets.weights[nodes.tokens] * type_weights[nodes.types]
        candidates = self.candidates(nodes, tokens)
        candidates = candidates._replace(found=candidates.found[candidates.found < gold_nodes])
        roles, attributes = self(pairs, candidates)
        same_event = self.same_event_logits(pairs, targets.same_event)

        gold_roles = np.zeros((len(nodes), len(nodes)), np.int64)
        gold_roles[targets.edges[:, 0], targets.edges[:, 1]] = targets.edges[:, 2]
        triggers, fillers, _, found = candidates
        return (
            softmax_loss(roles, gold_roles[triggers, fillers], weights[triggers])
            + sigmoid_loss(same_event, targets.same_event[:, 5], weights[targets.same_event[:, 0]])
            + sigmoid_loss(attributes, targets.attributes[found], weights[found, None])
        )

    def decode(
        self,
        probabilities: Sequence[np.ndarray],
        candidates: Candidates,
        nodes: Sequence[tuple[Graph, Node]],
        schema: Schema,
    ) -> None:
        """Adds edges and attributes to the graphs. `nodes` are the batch's, each with its graph."""
        roles, attributes = probabilities
        labels, confidences = best_labels(roles)
        order = np.argsort(-confidences, kind="stable")
        order = order[confidences[order] > self.settings.argument_threshold]
        columns = (column[order].tolist() for column in (*candidates[:2], labels, confidences))
        arguments: Counter[int] = Counter()
        for trigger, filler, label, confidence in zip(*columns, strict=True):
            arguments[trigger] += 1
            graph, node = nodes[trigger]
            if arguments[trigger] <= MAX_TRIGGER_ARGUMENTS:
                for role in self.labels.roles[label].split():
                    graph.edges[Edge(node, role, nodes[filler][1])] = confidence
            elif node in graph.nodes:
                graph.nodes[node].is_cut = True

        for found, row in zip(candidates.found.tolist(), attributes.tolist(), strict=True):
            graph, node = nodes[found]
            if node.type in schema.event_types and not node.mention:
                allowed = schema.event_types[node.type].attributes
                graph.nodes[node].attributes = likely_attributes(row, self.labels.attributes, allowed)


def _perceptron(inputs: int, outputs: int, settings: ModelSettings) -> nn.Sequential:
    hidden = settings.pair_size
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.ReLU(), Dropout(settings.dropout), nn.Linear(hidden, outputs)
    )


def _allowed_roles(schema: Schema, node_types: Sequence[str], role_labels: Sequence[str]) -> np.ndarray:
    """[trigger types, filler types + 1, role labels]"""
    labels = [label.split() for label in role_labels]
    allowed = np.zeros((len(node_types), len(node_types) + 1, len(labels)), bool)
    for name, event_type in schema.event_types.items():
        by_filler = [
            {role for role in event_type.roles if filler == WORD or schema.allows(name, role, filler)}
            for filler in node_types
        ]
        by_filler.append({NO_ARGUMENTS} if [] in event_type.shapes else set())
        allowed[node_types.index(name)] = [[roles.issuperset(x) for x in labels] for roles in by_filler]
    return allowed
