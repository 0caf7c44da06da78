"""Scores to graphs, for one model or for several whose probabilities are averaged."""

from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor

from bioevent.annotation.document import Span
from bioevent.errors import BioeventError
from bioevent.layers.pairs import Context
from bioevent.limits import MAX_TRIGGER_ARGUMENTS
from bioevent.model.batch import Batch, batches_by_length
from bioevent.model.model import Model
from bioevent.tasks.events.graph import Edge, Finding, Graph, Node
from bioevent.tasks.relations.passages import Passage
from bioevent.text.sentence import Sentence

BATCH_TOKENS = 2000
BATCH_MATES = 10_000
# Like the thresholds in conf/model, these were chosen on a held-out quarter of GE11 train.
MATE_THRESHOLD = 0.4
ATTRIBUTE_THRESHOLD = 0.35
# Chosen by cross-validation over e3c train.
RELATION_THRESHOLD = 0.3

Placed = list[tuple[int, Node]]


class Ensemble:
    """The models answer for the same event types. The first one's thresholds apply."""

    def __init__(self, models: Sequence[Model]) -> None:
        self.models, self.first = models, models[0]
        self.vocabulary, self.settings = self.first.network.vocabulary, self.first.network.settings
        if any(_outputs(model) != _outputs(self.first) for model in models):
            raise BioeventError(
                "several models answer for the same event types but have different labels, so their "
                "probabilities cannot be averaged; combine only models trained on the same corpora"
            )
        schema = self.first.schema
        self._findable = [
            name in schema.event_types or name in schema.found_types for name in self.vocabulary.node_types
        ]

    @torch.inference_mode()
    def find_triggers(self, sentences: Sequence[Sentence]) -> list[Graph]:
        """From tagged sentences to graphs that have nodes but no edges yet."""
        graphs = [Graph() for _ in sentences]
        for some, their_graphs, batches in self._batches(sentences, graphs):
            scores = [model.network.triggers(model.network(batch.tokens)) for model, batch in batches]
            labels = _mean(logits.softmax(dim=1) for logits, _ in scores)
            joins = (_mean(logits.sigmoid() for _, logits in scores) > 0.5).tolist()
            types = (labels @ self.first.network.label_types.float()).cpu() * torch.tensor(self._findable)
            places = [(i, token) for i, sentence in enumerate(some) for token in range(len(sentence))]
            chosen = types > self.settings.trigger_threshold
            found = zip(chosen.nonzero().tolist(), types[chosen].tolist(), strict=True)
            for (place, node_type), probability in found:
                i, token = places[place]
                span = _extend(some[i], token, joins[place - token : place - token + len(some[i])])
                node = Node(token, self.vocabulary.node_types[node_type])
                their_graphs[i].nodes[node] = Finding(span, probability)
        return graphs

    @torch.inference_mode()
    def find_arguments(self, sentences: Sequence[Sentence], graphs: Sequence[Graph]) -> None:
        """Complete the graphs of parsed sentences with edges, mates and attributes."""
        for some, their_graphs, batches in self._batches(sentences, graphs):
            contexts = [model.network.read_trees(batch)[1] for model, batch in batches]
            # The batch's nodes in their order, each with the number of its sentence.
            nodes = [
                (i, node)
                for i, sentence in enumerate(some)
                for node in self.first.featurizer.nodes(sentence, their_graphs[i])
            ]
            self._add_edges(their_graphs, nodes, contexts, batches[0][1])
            self._add_attributes(their_graphs, nodes, contexts)
            self._add_mates(their_graphs, nodes, contexts)

    @torch.inference_mode()
    def find_links(self, passages: Sequence[Passage]) -> None:
        """Complete the passages with their relations and attributes."""
        schema, lengths = self.first.schema, [len(passage.sentence) for passage in passages]
        for indices in batches_by_length(range(len(passages)), lengths, BATCH_TOKENS):
            some, scores = [passages[i] for i in indices], []
            for model in self.models:
                batch = Batch.of([model.featurizer.passage_example(passage, schema) for passage in some])
                batch = batch.to(model.network.label_types.device)
                scores.append(model.network.score_links(*model.network.read_trees(batch), batch))
            confidences, labels = _likeliest(_mean(own.relations.softmax(dim=1) for own in scores))
            pairs = ((passage, pair) for passage in some for pair in passage.pairs(schema))
            for (passage, pair), confidence, label in zip(
                pairs, confidences.tolist(), labels.tolist(), strict=True
            ):
                if confidence > RELATION_THRESHOLD:
                    passage.relations[pair] = dict.fromkeys(
                        self.vocabulary.relations[label].split(), confidence
                    )
            mentions = ((passage, i, own) for passage in some for i, own in enumerate(passage.mentions))
            rows = _mean(own.attributes.sigmoid() for own in scores).tolist()
            for (passage, i, mention), row in zip(mentions, rows, strict=True):
                if passage.ages[i] == 0 and (known := schema.mention_attributes.get(mention.type)):
                    passage.attributes[i] = _likely_attributes(row, self.vocabulary.mention_attributes, known)

    def _add_edges(self, graphs: list[Graph], nodes: Placed, contexts: list[Context], batch: Batch) -> None:
        triggers, fillers, open_roles = self.first.network.candidates(batch.nodes, batch.tokens)
        roles = _mean(
            model.network.arguments.score_roles(context, triggers, fillers, open_roles).softmax(dim=1)
            for model, context in zip(self.models, contexts, strict=True)
        )
        probabilities, labels = _likeliest(roles)
        # The most confident come first, so that they are the ones to stay within the limit.
        order = probabilities.argsort(descending=True, stable=True)
        order = order[probabilities[order] > self.settings.argument_threshold]
        taken = [0] * len(nodes)
        columns = (column[order].tolist() for column in (triggers, fillers, labels, probabilities))
        for trigger, filler, label, probability in zip(*columns, strict=True):
            taken[trigger] += 1
            if taken[trigger] <= MAX_TRIGGER_ARGUMENTS:
                i, node = nodes[trigger]
                for role in self.vocabulary.roles[label].split():
                    graphs[i].edges[Edge(node, role, nodes[filler][1])] = probability

    def _add_attributes(self, graphs: list[Graph], nodes: Placed, contexts: list[Context]) -> None:
        probabilities = _mean(
            model.network.arguments.score_attributes(context.node_states).sigmoid()
            for model, context in zip(self.models, contexts, strict=True)
        )
        event_types = self.first.schema.event_types
        for (i, node), row in zip(nodes, probabilities.tolist(), strict=True):
            if node.type in event_types and not node.mention:
                known = event_types[node.type].attributes
                graphs[i].nodes[node].attributes = _likely_attributes(row, self.vocabulary.attributes, known)

    def _add_mates(self, graphs: list[Graph], nodes: Placed, contexts: list[Context]) -> None:
        pairs, rows = [], []
        place = {placed: index for index, placed in enumerate(nodes)}
        for i, graph in enumerate(graphs):
            for a, b in graph.possible_mates(self.first.schema):
                pairs.append((graph, frozenset((a, b))))
                roles = self.first.featurizer.index("roles", (a.role, b.role))
                rows.append([place[i, a.trigger], place[i, a.filler], place[i, b.filler], *roles])
        verdicts: list[bool] = []
        for first in range(0, len(rows), BATCH_MATES):
            mates = torch.tensor(rows[first : first + BATCH_MATES], device=contexts[0].node_states.device)
            probabilities = _mean(
                model.network.arguments.score_mates(context, mates).sigmoid()
                for model, context in zip(self.models, contexts, strict=True)
            )
            verdicts += (probabilities > MATE_THRESHOLD).tolist()
        for (graph, pair), together in zip(pairs, verdicts, strict=True):
            if together:
                graph.mates.add(pair)

    def _batches(
        self, sentences: Sequence[Sentence], graphs: Sequence[Graph]
    ) -> Iterator[tuple[list[Sentence], list[Graph], list[tuple[Model, Batch]]]]:
        lengths = [len(sentence) for sentence in sentences]
        for indices in batches_by_length(range(len(lengths)), lengths, BATCH_TOKENS):
            batches = []
            for model in self.models:
                batch = Batch.of([model.featurizer.example(sentences[i], graphs[i]) for i in indices])
                batches.append((model, batch.to(model.network.label_types.device)))
            yield [sentences[i] for i in indices], [graphs[i] for i in indices], batches


def _outputs(model: Model) -> tuple[object, ...]:
    labels = model.network.vocabulary
    return (
        labels.node_types,
        labels.triggers,
        labels.roles,
        labels.attributes,
        labels.relations,
        labels.mention_attributes,
        model.network.settings.architecture,
    )


def _mean(probabilities: Iterable[Tensor]) -> Tensor:
    return torch.stack(list(probabilities)).float().mean(dim=0)


def _likeliest(probabilities: Tensor) -> tuple[Tensor, Tensor]:
    """For each row, the probability and the index of its best label other than none."""
    probabilities[:, 0] = 0
    return probabilities.max(dim=1)


def _likely_attributes(
    probabilities: Sequence[float], labels: Sequence[str], known: Sequence[str]
) -> set[str]:
    # An attribute takes one value: the likeliest comes last, and replaces the others.
    values = {
        label.partition(" ")[0]: label
        for probability, label in sorted(zip(probabilities, labels, strict=True))
        if probability > ATTRIBUTE_THRESHOLD and label in known
    }
    return set(values.values())


def _extend(sentence: Sentence, head: int, joins: Sequence[bool]) -> Span:
    """Grow a mention outwards from its head, but never into an entity."""
    entities = {token for token, _ in sentence.entities}
    first = last = head
    while first > 0 and joins[first - 1] and first - 1 not in entities:
        first -= 1
    while last + 1 < len(sentence) and joins[last] and last + 1 not in entities:
        last += 1
    return Span(sentence.spans[first].start, sentence.spans[last].end)
