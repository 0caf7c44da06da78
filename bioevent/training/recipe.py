"""What one split's networks are trained from. It is all read and checked before a file is written."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.annotation.given import has_entities_alone
from bioevent.annotation.papers import fingerprints
from bioevent.annotation.schema import Schema
from bioevent.corpora.provenance import read_sources
from bioevent.corpora.splits import Split
from bioevent.errors import BioeventError
from bioevent.layers.transformer import Transformer
from bioevent.model.checkpoint import Checkpoint
from bioevent.model.devices import choose_device
from bioevent.model.examples import LabelledCorpus
from bioevent.model.model import Model
from bioevent.settings import ModelSettings, TrainSettings
from bioevent.text.parser import Parser
from bioevent.text.sentence import Sentence
from bioevent.text.stanza_parser import StanzaParser, package_of
from bioevent.text.vectors import WordVectors
from bioevent.text.word2vec import vectors_from_texts
from bioevent.training.extra import read_extra
from bioevent.training.syntax import ParserTraining
from bioevent.training.tagging import TaggerTraining
from bioevent.training.textbook import textbook_sentences
from bioevent.workers import Workers

log = logging.getLogger(__name__)

ARCHITECTURE_KEYS = (
    "architecture",
    "tag_size",
    "lstm_size",
    "lstm_layers",
    "tree_size",
    "pair_size",
    "transformer",
)


@dataclass
class Recipe:
    """A corpus with entities alone has `tagger_training`, and neither `corpora` nor `parser_training`."""

    settings: TrainSettings
    devel: list[Document]
    init_models: list[Model]  # those to fine-tune, all with one architecture and the same word vectors
    vectors: WordVectors
    transformer: Transformer | None
    corpora: dict[str, LabelledCorpus]  # the target first
    parser_training: ParserTraining | None
    tagger_training: TaggerTraining | None
    trained_on: frozenset[str]

    @classmethod
    def prepare(cls, settings: TrainSettings, split: Split, init: Checkpoint, workers: Workers) -> "Recipe":
        start = init.models[0] if init.models else None
        transformer = start.network.embeddings.transformer if start else None
        if start:
            settings = replace(settings, model=_with_architecture_of(start.network.settings, settings.model))
        elif settings.model.transformer:
            transformer = Transformer.pretrained(settings.model.transformer)
        extra = read_extra(settings, split)
        invented = textbook_sentences(n, split.train) if (n := settings.textbook_sentences) else []
        documents = {settings.corpus.name: [*split.train, *invented], **extra}
        sources = (
            read_sources(c.folder("train")) for c in (settings.corpus, *settings.other_corpora.values())
        )
        trained_on = init.trained_on.union(*sources, *map(fingerprints, documents.values()))

        # Any new word vectors are trained while the text is parsed.
        vectors = _existing_vectors(settings.vectors, init)
        texts = [document.text for corpus in documents.values() for document in corpus]
        new_vectors = None if vectors else workers.submit(vectors_from_texts, texts, settings.word2vec)
        teacher = _teacher(settings, start, workers)
        for_network = settings.corpus.name, settings.events_from, *settings.extra
        corpora, sentences = _parse(
            {name: documents[name] for name in documents if name in for_network},
            split.devel,
            teacher,
            settings,
        )
        vectors = workers.result(new_vectors) if new_vectors else vectors
        assert vectors

        parser_training = (
            ParserTraining.prepare(settings, sentences, teacher, vectors, init) if corpora else None
        )
        for_tagger = {name: extra[name] for name in settings.tagger.extra if name in extra}
        tagger_training = TaggerTraining.prepare(
            settings, documents[settings.corpus.name], for_tagger, vectors, init.tagger
        )
        alike = [
            m
            for m in init.models
            if start and m.network.settings == start.network.settings and m.vectors == vectors
        ]
        return cls(
            settings,
            split.devel,
            alike,
            vectors,
            transformer,
            corpora,
            parser_training,
            tagger_training,
            trained_on,
        )


def _existing_vectors(path: str | None, init: Checkpoint) -> WordVectors | None:
    start = init.models[0] if init.models else init.tagger
    if not path:
        return start.vectors if start else None
    log.info("Reading word vectors from %s", path)
    given = WordVectors.read(Path(path))
    if start and given != start.vectors:
        raise BioeventError("the model in init= was trained with other word vectors; leave vectors= out")
    return given


def _teacher(settings: TrainSettings, start: Model | None, workers: Workers) -> Parser:
    """The source of the training trees. A model that is fine-tuned needs the one that it began with."""
    name, device = start.parser if start else None, choose_device(settings.trainer.accelerator)
    stanza = StanzaParser(settings.parser.package or package_of(name), device, cache=True, workers=workers)
    return Parser(name, stanza, settings.parser.conllu, settings.parser.allow_other)


def _parse(
    documents: dict[str, list[Document]], devel: Sequence[Document], teacher: Parser, settings: TrainSettings
) -> tuple[dict[str, LabelledCorpus], list[Sentence]]:
    """Each corpus with its trees and targets, and all their sentences. Entities alone need neither."""
    if has_entities_alone(documents[settings.corpus.name]):
        if settings.extra or settings.events_from or (settings.ensemble or 1) > 1:
            raise BioeventError(
                "a corpus with only entities trains only a tagger; leave extra= and ensemble= out; "
                "tagger.extra= gives it more corpora"
            )
        return {}, []
    corpora, sentences = {}, []
    for name, corpus in documents.items():
        if has_entities_alone(corpus):
            log.warning("Left out %s, which has only entities; tagger.extra= can use it", name)
            continue
        schema = Schema.learn(corpus, settings.other_corpora.get(name, settings.corpus).bags)
        by_document = teacher.parse_documents(corpus, schema)
        corpora[name] = LabelledCorpus.of(corpus, by_document, schema)
        sentences += [sentence for in_document in by_document for sentence in in_document]
    target = corpora[settings.corpus.name]
    if settings.events_from:
        events = corpora.pop(settings.events_from, target)
        if target.schema.has_triggers or not target.passages or not events.sentences:
            raise BioeventError(
                "events_from= is for a corpus without events, whose relations join given entities, and names "
                "one with events; to learn from more corpora of one kind, use extra="
            )
        target = corpora[settings.corpus.name] = target.with_events_of(events)
    if settings.model.is_paper and not target.schema.event_types:
        raise BioeventError(
            "the paper's recipe learns only events, and there are none; leave experiment=paper out"
        )
    if not any(graph.edges for _, graph in target.sentences) and not target.passages:
        raise BioeventError(
            "no training event has an argument in its own sentence, and no relation has two "
            "ends, so there is nothing to learn; python -m bioevent.check shows what is lost"
        )
    for document in devel:  # A bad CoNLL-U file should stop the run now, and not after training.
        teacher.split(document)
    return corpora, sentences


def _with_architecture_of(start: ModelSettings, wanted: ModelSettings) -> ModelSettings:
    """A fine-tuned network has the shape of the one that it starts from."""
    if (wanted.is_paper and not start.is_paper) or wanted.transformer not in (None, start.transformer):
        raise BioeventError(
            "the model in init= has another architecture or transformer; remove init=, or else "
            "experiment=paper or model.transformer="
        )
    sizes = {
        name: getattr(start, name)
        for name in ARCHITECTURE_KEYS
        if getattr(start, name) != getattr(wanted, name)
    }
    if sizes:
        log.info(
            "As in the model of init=: %s", ", ".join(f"model.{key}={value}" for key, value in sizes.items())
        )
    return replace(wanted, **sizes)
