"""Documents in, documents with events out."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import overload

from bioevent.annotation.document import Attribute, Document, Relation
from bioevent.annotation.given import narrow_given
from bioevent.annotation.schema import Schema
from bioevent.errors import BioeventError
from bioevent.limits import MAX_DOCUMENT_CHARACTERS
from bioevent.model.checkpoint import load_checkpoint
from bioevent.model.devices import choose_device
from bioevent.model.ensemble import Ensemble
from bioevent.model.model import Model
from bioevent.progress import progress_bar
from bioevent.settings import ParserSettings
from bioevent.tasks.entities.tagger import Tagger
from bioevent.tasks.events.decoding import decode
from bioevent.tasks.events.graph import Graph
from bioevent.tasks.events.merging import merge
from bioevent.tasks.relations.passages import decode_passages, split_passages
from bioevent.text.parser import Parser
from bioevent.text.sentence import Sentence

log = logging.getLogger(__name__)

# Documents are taken in chunks of this much text: enough to batch well, while memory stays flat.
CHUNK_CHARACTERS = 300_000


class Extractor:
    """Models for the same event types form an ensemble, and those for different types are merged."""

    def __init__(self, models: Sequence[Model], parser: Parser, tagger: Tagger | None = None) -> None:
        self.parser, self.tagger = parser, tagger
        self.schema = models[0].schema if models else Schema.learn([])
        self.entity_types = self.schema.given_types if models or not tagger else tagger.types
        if any(model.schema != self.schema or model.parser != models[0].parser for model in models):
            raise BioeventError(
                "the models were trained on different annotations or parsers; use them one at a time"
            )
        self._found_types = {*self.schema.found_types, *self.schema.event_types} - {*self.schema.given_types}
        groups: dict[tuple[str, ...], list[Model]] = {}
        for model in models:
            groups.setdefault(tuple(model.event_types), []).append(model)
        self.ensembles = [Ensemble(group) for group in groups.values()]

        # A type is decided by the most specialised model for it, or else by any that knows it.
        deciders: dict[str, Ensemble] = {}
        for ensemble in sorted(self.ensembles, key=lambda ensemble: len(ensemble.first.event_types)):
            deciders = dict.fromkeys(ensemble.first.event_types, ensemble) | deciders
        self.event_types = sorted(deciders)
        for ensemble in self.ensembles:
            deciders = dict.fromkeys(ensemble.first.known_types, ensemble) | deciders
        self._decided = [
            {name for name in deciders if deciders[name] is ensemble} for ensemble in self.ensembles
        ]

    @classmethod
    def load(
        cls,
        checkpoint: str | Path | Sequence[str | Path],
        parser: ParserSettings | None = None,
        device: str = "auto",
    ) -> "Extractor":
        """`checkpoint` is whatever `load_checkpoint` takes, and `device` is auto, cpu or gpu."""
        torch_device = choose_device(device)
        loaded = load_checkpoint(checkpoint, torch_device)
        trained_with = loaded.models[0].parser if loaded.models else None
        options = asdict(parser) if parser else {}
        return cls(loaded.models, Parser(trained_with, device=torch_device, **options), loaded.tagger)

    @overload
    def __call__(self, texts: str) -> Document: ...  # type: ignore[overload-overlap]

    @overload
    def __call__(self, texts: Iterable[str]) -> list[Document]: ...

    def __call__(self, texts: str | Iterable[str]) -> Document | list[Document]:
        """The entities and events of plain text. Documents are numbered from 1."""
        if isinstance(texts, str):
            return self([texts])[0]
        return list(self.extract(_raw_document(number, text) for number, text in enumerate(texts, 1)))

    def answer(self, gold: Sequence[Document]) -> dict[str, Document]:
        """Answers by document id, as `Scorer.score` takes them."""
        documents = progress_bar("Predicting", "documents", self.extract(gold), total=len(gold))
        return {answer.id: answer for answer in documents}

    @property
    def reported_types(self) -> list[str] | None:
        """None for models of every type, which also answer for gold of types that training never showed."""
        return None if set(self.event_types) == self.schema.event_types.keys() else self.event_types

    @cached_property
    def link_types(self) -> set[str]:
        """The types of relation, and of attribute of a given mention, that it predicts."""
        if not self.ensembles or not self.ensembles[0].vocabulary.has_links or self.reported_types:
            return set()
        labels = (label for own in self.schema.mention_attributes.values() for label in own)
        return {*self.schema.relation_types, *(label.partition(" ")[0] for label in labels)}

    def extract(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Only the given annotations are read, and they are kept. A raw document gets its entities first."""
        unknown: Counter[str] = Counter()
        for chunk in _chunks(documents):
            for answer in self.extract_chunk(chunk):
                unknown.update(
                    entity.type for entity in answer.entities if entity.type not in self.entity_types
                )
                yield answer
        if unknown:
            log.warning(
                "Entities of types that training was not given are read as plain words: %s. It was given %s.",
                ", ".join(f"{count} {name}" for name, count in unknown.most_common()),
                ", ".join(self.entity_types),
            )

    def extract_chunk(self, documents: Sequence[Document]) -> list[Document]:
        """As `extract`, for documents that are batched together, and without its warning."""
        if not self.ensembles:  # For a tagger alone, entities are answers.
            return list(map(self._with_entities, documents))
        documents = [self._with_entities(d) if d.raw else self._without_answers(d) for d in documents]
        # Entities of other types were plain words in training, and so they are here.
        split = [self.parser.split(_only_given(document, self.entity_types)) for document in documents]
        if self.link_types:
            split = self.parser.parse_some(split, lambda sentence: bool(sentence.entities))
        answers = self._with_events(documents, split) if self.event_types else list(documents)
        if not self.link_types:
            return answers
        passages = [split_passages(*both, self.schema) for both in zip(documents, split, strict=True)]
        self.ensembles[0].find_links([passage for own in passages for passage in own])
        return [decode_passages(*both, self.schema) for both in zip(answers, passages, strict=True)]

    def _with_entities(self, document: Document) -> Document:
        if not self.tagger:
            raise BioeventError(
                "the text's entities are not marked, and this model has no tagger to find them; give them "
                "in .a1 or .ann files, or train again with tagger.epochs above 0"
            )
        return self.tagger.find(document)

    def _without_answers(self, document: Document) -> Document:
        """A brat file does not say what is given: whatever is of a type that the model finds is an answer."""
        annotations = tuple(
            replace(a, given=False)
            if isinstance(a, Relation | Attribute) and a.type in self.link_types
            else a
            for a in document.annotations
        )
        types = {entity.type for entity in document.entities} - self._found_types
        return _only_given(replace(document, annotations=annotations), types)

    def _with_events(self, documents: Sequence[Document], split: Sequence[list[Sentence]]) -> list[Document]:
        placed = [(i, s) for i, own in enumerate(split) for s in own if may_hold_events(s, self.schema)]
        graphs: list[list[Graph]] = [[] for _ in documents]
        for (index, _), graph in zip(placed, self._graphs([sentence for _, sentence in placed]), strict=True):
            if graph.edges:
                graphs[index].append(graph)
        return [decode(*both, self.schema, self.event_types) for both in zip(documents, graphs, strict=True)]

    def _graphs(self, sentences: Sequence[Sentence]) -> list[Graph]:
        tagged = self.parser.tag(sentences)
        found = [ensemble.find_triggers(tagged) for ensemble in self.ensembles]
        # Parsing is most of the cost, and a sentence without a trigger needs none.
        needed = [
            [i for i, graph in enumerate(graphs) if any(node.type in types for node in graph.nodes)]
            for graphs, types in zip(
                found, self._decided if len(found) > 1 else [{*self.event_types}], strict=True
            )
        ]
        indices = sorted({i for own in needed for i in own})
        parsed = dict(zip(indices, self.parser.parse([tagged[i] for i in indices]), strict=True))
        for ensemble, graphs, own in zip(self.ensembles, found, needed, strict=True):
            ensemble.find_arguments([parsed[i] for i in own], [graphs[i] for i in own])
        return [
            merge(list(zip(graphs, self._decided, strict=True)), self.schema)
            for graphs in zip(*found, strict=True)
        ]


def _raw_document(number: int, text: str) -> Document:
    if not isinstance(text, str):
        raise TypeError(
            f"text {number} is a {type(text).__name__}, not a string; for documents, use extract()"
        )
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise BioeventError(f"text {number} has over {MAX_DOCUMENT_CHARACTERS:,} characters; split it")
    return Document(str(number), text, raw=True)


def _chunks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    chunk, characters = [], 0
    for document in documents:
        chunk.append(document)
        characters += len(document.text)
        if characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    yield chunk


def _only_given(document: Document, entity_types: Collection[str]) -> Document:
    return replace(document, annotations=narrow_given(document.annotations, entity_types)).without_answers()


def may_hold_events(sentence: Sentence, schema: Schema) -> bool:
    return bool(sentence.entities) or schema.events_without_entities


load = Extractor.load
