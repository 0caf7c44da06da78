"""The whole network, and its joint loss."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from bioevent.annotation.schema import Schema
from bioevent.layers.dropout import Dropout
from bioevent.layers.embeddings import BiLSTM, Embeddings
from bioevent.layers.pairs import Context
from bioevent.layers.transformer import Transformer
from bioevent.model.batch import Batch, Nodes, Targets, Tokens
from bioevent.model.examples import IGNORED
from bioevent.model.vocabulary import Vocabulary
from bioevent.settings import ModelSettings
from bioevent.tasks.events.arguments import ArgumentDetector
from bioevent.tasks.events.graph import NO_ARGUMENTS, WORD
from bioevent.tasks.events.triggers import TriggerDetector
from bioevent.tasks.relations.detector import RelationDetector, RelationScores

# Training shows the argument detector any false trigger this likely, so that it learns to turn them down.
FALSE_TRIGGER_PROBABILITY = 0.1
TYPICAL_SENTENCE_TOKENS = 30


class Losses(NamedTuple):
    """The trigger detector's loss and the argument detector's, per sentence of typical length."""

    l1: Tensor
    l2: Tensor


class Network(nn.Module):
    """`schemas` are those of the training corpora, in the order of `vocabulary.corpora`."""

    label_types: Tensor  # [trigger labels, node types] whether the label includes the type
    allowed: Tensor  # [corpora, node types, node types, role labels] for a trigger and a filler
    allowed_alone: Tensor  # [corpora, node types, role labels] for a trigger's edge to itself

    def __init__(
        self,
        vocabulary: Vocabulary,
        schemas: Sequence[Schema],
        vector_size: int,
        settings: ModelSettings,
        transformer: Transformer | None = None,
    ) -> None:
        super().__init__()
        self.vocabulary, self.settings = vocabulary, settings
        self.embeddings = Embeddings(vocabulary, vector_size, settings, transformer)
        self.lstm = BiLSTM(self.embeddings.size, settings.lstm_size, settings.lstm_layers, settings.dropout)
        self.dropout = Dropout(settings.dropout)
        self.triggers = TriggerDetector(len(vocabulary.triggers), settings)
        self.arguments = ArgumentDetector(vocabulary, settings)
        self.relations = None
        if vocabulary.has_links:
            self.relations = RelationDetector(vocabulary, self.arguments.pairs.node_size, settings)

        label_types = [
            [name in label.split() for name in vocabulary.node_types] for label in vocabulary.triggers
        ]
        allowed, allowed_alone = zip(*(self._allowed_roles(schema) for schema in schemas), strict=True)
        self.register_buffer("label_types", torch.tensor(label_types), persistent=False)
        self.register_buffer("allowed", torch.stack(allowed), persistent=False)
        self.register_buffer("allowed_alone", torch.stack(allowed_alone), persistent=False)

    def forward(self, tokens: Tokens) -> Tensor:
        """The Bi-LSTM states [tokens, 2 * lstm_size], which both detectors read."""
        return self._read(self.embeddings(tokens), tokens)

    def read_trees(self, batch: Batch) -> tuple[Tensor, Context]:
        """The Bi-LSTM states, and the Tree-LSTM's reading of them."""
        assert batch.trees
        states = self(batch.tokens)
        return states, self.arguments.pairs.context(states, batch.nodes, batch.trees)

    def candidates(self, nodes: Nodes, tokens: Tokens) -> tuple[Tensor, Tensor, Tensor]:
        """Each trigger with each node of its sentence that could fill one of its roles.

        Returns the triggers [pairs], the fillers [pairs] and the roles open to each [pairs, role labels].
        """
        sentences = tokens.grid.sentences[nodes.tokens]
        triggers, fillers = (sentences.unsqueeze(1) == sentences).nonzero(as_tuple=True)
        corpora, types = tokens.corpora[nodes.tokens[triggers]], nodes.types[triggers]
        alone = (triggers == fillers).unsqueeze(1)
        roles = torch.where(
            alone, self.allowed_alone[corpora, types], self.allowed[corpora, types, nodes.types[fillers]]
        )
        (kept,) = roles[:, 1:].any(dim=1).nonzero(as_tuple=True)
        return triggers[kept], fillers[kept], roles[kept]

    def score_links(self, states: Tensor, context: Context, batch: Batch) -> RelationScores:
        assert self.relations and batch.links
        pairs = self.arguments.pairs(context, *batch.links.pairs.unbind(1))
        return self.relations(states, batch.tokens.grid, context, pairs, batch.links)

    def type_weights(self, event_types: Collection[str], others: float) -> Tensor:
        """[node types] how much each counts in the loss."""
        return torch.tensor([1.0 if name in event_types else others for name in self.vocabulary.node_types])

    def loss(self, batch: Batch, type_weights: Tensor, noise: float = 0.0) -> Losses:
        """`noise` is the length, for each sentence, of the adversarial noise on its embeddings."""
        assert batch.targets and batch.trees
        embedded = self.embeddings(batch.tokens)
        if noise:
            embedded = embedded + noise * self._worst_direction(embedded, batch)
        states = self._read(embedded, batch.tokens)
        weights = batch.tokens.weights * batch.targets.judged
        l1, guesses = self._trigger_loss(states, batch.targets, type_weights, weights)
        nodes = self._with_false_triggers(batch.nodes, guesses, batch.targets.triggers)
        context = self.arguments.pairs.context(states, nodes, batch.trees)
        l2 = self._argument_loss(context, batch, type_weights[nodes.types] * weights[nodes.tokens])
        if self.relations:
            l2 = l2 + self._relation_loss(self.score_links(states, context, batch), batch)
        return Losses(*(loss * TYPICAL_SENTENCE_TOKENS / len(states) for loss in (l1, l2)))

    def _trigger_loss(
        self, states: Tensor, targets: Targets, type_weights: Tensor, weights: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The loss, and the detector's guesses [tokens, trigger labels]."""
        label_logits, join_logits = self.triggers(states)
        guesses = label_logits.detach().float().softmax(dim=1)
        # A token counts as much as the weightiest type that it has, or is taken to have.
        label_weights = (self.label_types * type_weights).amax(dim=1).clamp(min=type_weights.min())
        weights = weights * torch.maximum(
            label_weights[targets.triggers], label_weights[guesses.argmax(dim=1)]
        )
        loss = _label_loss(label_logits, targets.triggers, weights)
        return loss + _binary_loss(join_logits, targets.joins, (targets.joins != IGNORED) * weights), guesses

    def _argument_loss(self, context: Context, batch: Batch, weights: Tensor) -> Tensor:
        """Roles, mates and attributes. `weights` is [nodes] of the context, which start with the batch's."""
        assert batch.targets
        nodes, edges, mates = context.nodes, batch.targets.edges, batch.targets.mates
        triggers, fillers, open_roles = self.candidates(nodes, batch.tokens)
        gold_roles = triggers.new_zeros(len(nodes.types), len(nodes.types))
        gold_roles[edges[:, 0], edges[:, 1]] = edges[:, 2]
        role_logits = self.arguments.score_roles(context, triggers, fillers, open_roles)
        loss = _label_loss(role_logits, gold_roles[triggers, fillers], weights[triggers])

        mate_logits = self.arguments.score_mates(context, mates)
        loss = loss + _binary_loss(mate_logits, mates[:, 5], weights[mates[:, 0]])

        (found,) = self.label_types.any(dim=0)[batch.nodes.types].nonzero(as_tuple=True)
        attribute_logits = self.arguments.score_attributes(context.node_states[found])
        return loss + _binary_loss(attribute_logits, batch.targets.attributes[found], weights[found, None])

    def _relation_loss(self, scores: RelationScores, batch: Batch) -> Tensor:
        links = batch.links
        assert links
        weights = batch.tokens.weights[batch.nodes.tokens] * links.judged  # [nodes]
        loss = _label_loss(scores.relations, links.labels, weights[links.pairs[:, 1]])
        loss = loss + _binary_loss(scores.sources, links.sources, weights)
        weights = weights.unsqueeze(1) * (links.attributes != IGNORED)
        return loss + _binary_loss(scores.attributes + links.habits, links.attributes, weights)

    def _read(self, embedded: Tensor, tokens: Tokens) -> Tensor:
        return self.dropout(self.lstm(embedded, tokens.grid))

    def _worst_direction(self, embedded: Tensor, batch: Batch) -> Tensor:
        """The change to each sentence's embeddings, of length 1, that most misleads the detectors.

        The argument detector is not asked: that would double the cost of a step, and measured no better.
        """
        assert batch.targets and batch.trees
        probe, grid = embedded.detach().requires_grad_(), batch.tokens.grid
        states = self._read(probe, batch.tokens)
        loss = _label_loss(self.triggers(states)[0], batch.targets.triggers, batch.targets.judged)
        if self.relations:
            context = self.arguments.pairs.context(states, batch.nodes, batch.trees)
            loss = loss + self._relation_loss(self.score_links(states, context, batch), batch)
        (slope,) = torch.autograd.grad(loss, probe)
        squares = slope.new_zeros(grid.shape[1]).index_add_(0, grid.sentences, slope.square().sum(dim=1))
        return slope * (squares + 1e-20).rsqrt()[grid.sentences].unsqueeze(1)

    def _with_false_triggers(self, nodes: Nodes, guesses: Tensor, gold_labels: Tensor) -> Nodes:
        if self.settings.is_paper:
            return nodes
        likely = guesses @ self.label_types.float() > FALSE_TRIGGER_PROBABILITY  # [tokens, node types]
        tokens, types = (likely & ~self.label_types[gold_labels]).nonzero(as_tuple=True)
        return Nodes(torch.cat([nodes.tokens, tokens]), torch.cat([nodes.types, types]))

    def _allowed_roles(self, schema: Schema) -> tuple[Tensor, Tensor]:
        place = {name: i for i, name in enumerate(self.vocabulary.node_types)}
        labels = [label.split() for label in self.vocabulary.roles]
        allowed = torch.zeros(len(place), len(place), len(labels), dtype=torch.bool)
        alone = torch.zeros(len(place), len(labels), dtype=torch.bool)
        for name, event_type in schema.event_types.items():
            for filler in place:
                fits = {
                    role for role in event_type.roles if filler == WORD or schema.allows(name, role, filler)
                }
                allowed[place[name], place[filler]] = torch.tensor(
                    [fits.issuperset(label) for label in labels]
                )
            fits = {NO_ARGUMENTS} if [] in event_type.shapes else set()
            alone[place[name]] = torch.tensor([fits.issuperset(label) for label in labels])
        return allowed, alone


def _label_loss(logits: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    return (functional.cross_entropy(logits, labels, reduction="none") * weights).sum()


def _binary_loss(logits: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits.float(), labels.float().clamp(min=0), weights, reduction="sum"
    )
