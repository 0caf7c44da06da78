"""Documents in, documents with events out."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.annotation.schema import Schema
from bioevent.errors import BioeventError
from bioevent.extraction.checkpoint import load_models
from bioevent.extraction.devices import choose_device
from bioevent.extraction.ensemble import Ensemble
from bioevent.extraction.model import Model
from bioevent.formats.given import narrow_given
from bioevent.graph.decoding import decode
from bioevent.graph.graph import Graph
from bioevent.graph.merging import merge
from bioevent.progress import progress_bar
from bioevent.settings import ParserSettings
from bioevent.syntax.parser import Parser
from bioevent.syntax.sentence import Sentence

log = logging.getLogger(__name__)

# Documents are taken in chunks of this much text: enough to batch well, while memory stays flat.
CHUNK_CHARACTERS = 300_000


class Extractor:
    """Models for the same event types form an ensemble, and those for different types are merged."""

    def __init__(self, models: Sequence[Model], parser: Parser) -> None:
        self.parser, self.schema = parser, models[0].schema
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
        """`checkpoint` is whatever `load_models` takes, and `device` is auto, cpu or gpu."""
        torch_device = choose_device(device)
        models = load_models(checkpoint, torch_device)
        options = asdict(parser) if parser else {}
        return cls(models, Parser(models[0].parser, device=torch_device, **options))

    def answer(self, gold: Sequence[Document]) -> dict[str, Document]:
        """Answers by document id, as `Scorer.score` takes them."""
        documents = progress_bar("Predicting", "documents", self.extract(gold), total=len(gold))
        return {answer.id: answer for answer in documents}

    @property
    def reported_types(self) -> list[str] | None:
        """None for models of every type, which also answer for gold of types that training never showed."""
        return None if set(self.event_types) == self.schema.event_types.keys() else self.event_types

    def extract(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Only the given annotations are read. They are kept in the result."""
        unknown: Counter[str] = Counter()
        chunk: list[Document] = []
        characters = 0
        for document in documents:
            types = [entity.type for entity in document.entities if entity.type not in self._found_types]
            unknown.update(name for name in types if name not in self.schema.given_types)
            # A brat file does not say what is given: a mention of a type that the model finds is an answer.
            document = _only_given(document, set(types))
            chunk.append(document)
            characters += len(document.text)
            if characters >= CHUNK_CHARACTERS:
                yield from self._extract(chunk)
                chunk, characters = [], 0
        yield from self._extract(chunk)
        if unknown:
            log.warning(
                "Entities of types that training was not given are read as plain words: %s. It was given %s.",
                ", ".join(f"{count} {name}" for name, count in unknown.most_common()),
                ", ".join(self.schema.given_types),
            )

    def _extract(self, documents: Sequence[Document]) -> Iterator[Document]:
        # Entities of other types were plain words in training, and so they are here.
        placed = [
            (index, sentence)
            for index, document in enumerate(documents)
            for sentence in self.parser.split(_only_given(document, self.schema.given_types))
            if may_hold_events(sentence, self.schema)
        ]
        graphs: list[list[Graph]] = [[] for _ in documents]
        for (index, _), graph in zip(placed, self._graphs([sentence for _, sentence in placed]), strict=True):
            if graph.edges:
                graphs[index].append(graph)
        for document, own in zip(documents, graphs, strict=True):
            yield decode(document, own, self.schema, self.event_types)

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


def _only_given(document: Document, entity_types: Collection[str]) -> Document:
    return replace(document, annotations=narrow_given(document.annotations, entity_types)).without_answers()


def may_hold_events(sentence: Sentence, schema: Schema) -> bool:
    return bool(sentence.entities) or schema.events_without_entities
