"""The one way from documents to predictions, for `predict`, `evaluate`, validation and the Python API."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import torch

from bioevent.annotation.document import Attribute, Document, Relation
from bioevent.annotation.given import narrow_given
from bioevent.annotation.schema import Schema
from bioevent.annotation.threshold import apply_threshold
from bioevent.errors import BioeventError
from bioevent.model.checkpoint import Checkpoint
from bioevent.model.ensemble import Ensemble
from bioevent.model.entity_types import map_entity_types, with_entity_types
from bioevent.model.model import Model
from bioevent.tasks.events.decoding import decode
from bioevent.tasks.events.graph import Graph
from bioevent.tasks.events.merging import merge
from bioevent.tasks.events.prediction import find_events
from bioevent.tasks.relations.passages import Passage, decode_passages, split_passages
from bioevent.tasks.relations.prediction import find_relations, find_with_screening
from bioevent.text.parser import Parser
from bioevent.text.sentence import Sentence


class Parsed(NamedTuple):
    """Documents with their entities and no answers, and the sentences of each."""

    documents: list[Document]
    sentences: list[list[Sentence]]


class Pipeline:
    """Models for the same event types form an ensemble, and those for different types are merged."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        parser: Parser,
        entity_types: Mapping[str, str] | None = None,
        same_types: Sequence[Sequence[str]] | None = None,
    ) -> None:
        models, self.tagger, self.parser = checkpoint.models, checkpoint.tagger, parser
        self.checkpoint = checkpoint
        self.schema = models[0].schema if models else Schema.learn([])
        if any(model.schema != self.schema or model.parser != models[0].parser for model in models):
            raise BioeventError(
                "the models were trained on different annotations or parsers; use them one at a time"
            )
        groups: dict[tuple[str, ...], list[Model]] = {}
        for model in models:
            groups.setdefault(tuple(model.event_types), []).append(model)
        self.ensembles = [Ensemble(group) for group in groups.values()]
        self.for_events = [ensemble for ensemble in self.ensembles if ensemble.first.finds_triggers]
        self.event_types = sorted({name for model in models for name in model.event_types})
        # Relations come from models of their own, or else from those that predict every event type.
        with_detector = [ensemble for ensemble in self.ensembles if ensemble.first.network.relations]
        self.for_relations = next((e for e in with_detector if not e.first.event_types), None)
        if with_detector and self.predicts_every_type and not self.for_relations:
            self.for_relations = with_detector[0]
        self.entity_types = self.schema.given_types if models or not self.tagger else self.tagger.types
        self.renamed_types = map_entity_types(self.entity_types, entity_types or {}, same_types)

    @torch.inference_mode()
    def predict(self, documents: Sequence[Document], threshold: float = 0.0) -> list[Document]:
        """Only the given annotations are read, and they are kept. The documents are batched together."""
        # A tagger alone: the entities are its answers, so it keeps none of the input's.
        if not self.ensembles:
            assert self.tagger
            return [apply_threshold(answer, threshold) for answer in self.tagger.find(documents)]
        answers = self.detect(self.parse(documents))
        input_types = ({e.id: e.type for e in d.entities if e.type in self.renamed_types} for d in documents)
        return [apply_threshold(answer, threshold) for answer in map(with_entity_types, answers, input_types)]

    def parse(self, documents: Sequence[Document]) -> Parsed:
        """The first half: fit the entity types, find the entities of raw text, split, tag and parse."""
        documents = [self._as_input(document) for document in documents]
        if self.tagger:
            tagged = iter(self.tagger.find([document for document in documents if document.raw]))
            documents = [next(tagged) if document.raw else document for document in documents]
        # Entities of other types were plain words in training, and so they are here.
        known = [_only_given(document, self.entity_types) for document in documents]
        return Parsed(documents, self.parser.parse_documents(known, self.schema))

    def detect(self, parsed: Parsed) -> list[Document]:
        """The second half, which validation repeats: triggers, arguments and relations."""
        answers = self._with_events(parsed) if self.for_events else parsed.documents
        return self._with_relations(answers, parsed) if self.relation_types else answers

    @property
    def reported_types(self) -> list[str] | None:
        """The event types to score it on. None means all, even types that its training corpus lacked."""
        return None if self.predicts_every_type or not self.event_types else self.event_types

    @property
    def predicts_every_type(self) -> bool:
        return set(self.event_types) == self.schema.event_types.keys()

    @property
    def relation_types(self) -> set[str]:
        """The types of relation, and of attribute of an entity, that it predicts."""
        if not self.for_relations:
            return set()
        labels = (label for labels in self.schema.mention_attributes.values() for label in labels)
        return {*self.schema.relation_types, *(label.partition(" ")[0] for label in labels)}

    def _as_input(self, document: Document) -> Document:
        """Gives entities the model's type names, and removes annotations of the types that it predicts."""
        renamed, predicted = self.renamed_types, self.relation_types
        document = with_entity_types(
            document, {e.id: renamed[e.type] for e in document.entities if e.type in renamed}
        )
        annotations = [
            replace(a, given=False) if isinstance(a, Relation | Attribute) and a.type in predicted else a
            for a in document.annotations
        ]
        found_types = {*self.schema.found_types, *self.schema.event_types} - {*self.schema.given_types}
        document = replace(document, annotations=tuple(annotations), raw=document.raw and bool(self.tagger))
        return _only_given(document, {entity.type for entity in document.entities} - found_types)

    def _with_events(self, parsed: Parsed) -> list[Document]:
        by_document = [
            [s for s in each if self.schema.may_hold_events(s.entities)] for each in parsed.sentences
        ]
        sentences = [sentence for each in by_document for sentence in each]
        graphs_by_sentence: list[list[tuple[Graph, set[str]]]] = [[] for _ in sentences]
        for ensemble, event_types in zip(self.for_events, self._types_by_ensemble(), strict=True):
            for indices, members in ensemble.encode(sentences):
                graphs = find_events(members, [sentences[i] for i in indices], self.schema)
                for index, graph in zip(indices, graphs, strict=True):
                    graphs_by_sentence[index].append((graph, event_types))
        merged = (merge(graphs, self.schema) for graphs in graphs_by_sentence)
        related = self.schema.related_found_types if self.relation_types else ()
        return [
            decode(document, [next(merged) for _ in each], self.schema, self.event_types, related)
            for document, each in zip(parsed.documents, by_document, strict=True)
        ]

    def _types_by_ensemble(self) -> list[set[str]]:
        """A type goes to the ensemble that predicts it and the fewest others, else to one that learnt it."""
        deciders: dict[str, Ensemble] = {}
        for ensemble in sorted(self.for_events, key=lambda ensemble: len(ensemble.first.event_types)):
            deciders = dict.fromkeys(ensemble.first.event_types, ensemble) | deciders
        for ensemble in self.for_events:
            deciders = dict.fromkeys(ensemble.first.learnt_types, ensemble) | deciders
        return [{name for name in deciders if deciders[name] is ensemble} for ensemble in self.for_events]

    def _with_relations(self, answers: Sequence[Document], parsed: Parsed) -> list[Document]:
        by_document = [
            split_passages(*pair, self.schema) for pair in zip(answers, parsed.sentences, strict=True)
        ]
        passages = [passage for each in by_document for passage in each]
        assert self.for_relations
        models = self.for_relations.models
        if self.schema.bags and len(models) > 1 and not self.schema.mention_attributes:
            first, others = (
                partial(self._find_relations, Ensemble(part)) for part in (models[:1], models[1:])
            )
            find_with_screening(passages, first, others, len(models))
        else:
            self._find_relations(self.for_relations, passages)
        threshold = self.for_relations.first.network.settings.relation_threshold
        return [
            decode_passages(*pair, self.schema, threshold) for pair in zip(answers, by_document, strict=True)
        ]

    def _find_relations(self, ensemble: Ensemble, passages: Sequence[Passage]) -> None:
        for indices, members in ensemble.encode([passage.sentence for passage in passages]):
            find_relations(members, [passages[i] for i in indices], self.schema)


def _only_given(document: Document, entity_types: Collection[str]) -> Document:
    annotations = narrow_given(document.annotations, entity_types)
    return replace(document, annotations=tuple(annotation for annotation in annotations if annotation.given))
