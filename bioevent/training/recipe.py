"""From the documents of one split to trained models: which networks are fitted, on what, in what order."""

import logging
import re
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from bioevent.annotation.document import Document
from bioevent.annotation.papers import fingerprints
from bioevent.annotation.schema import Schema
from bioevent.corpora.provenance import read_sources
from bioevent.corpora.splits import Split
from bioevent.errors import BioeventError
from bioevent.layers.transformer import Transformer
from bioevent.model.checkpoint import Checkpoint
from bioevent.model.devices import choose_device
from bioevent.model.examples import Batch, Example, LabelledCorpus, Labels
from bioevent.model.model import Model
from bioevent.model.network import Network
from bioevent.scoring.exact import has_entities_alone
from bioevent.scoring.scorer import Scorer
from bioevent.settings import ModelSettings, TrainingSettings, TrainSettings
from bioevent.tasks.entities.tagger import Tagger
from bioevent.tasks.syntax.parser import LearntParser
from bioevent.text.parser import Parser
from bioevent.text.sentence import Sentence
from bioevent.text.stanza_parser import StanzaParser, package_of
from bioevent.text.vectors import WordVectors
from bioevent.text.word2vec import vectors_from_texts
from bioevent.training.data import TrainingData, add_frozen_states
from bioevent.training.extra import read_extra
from bioevent.training.fitting import Stage, fit
from bioevent.training.module import JointModule, ValidatedModule
from bioevent.training.syntax import Teaching
from bioevent.training.tagging import Tagging
from bioevent.training.transfer import transfer, with_inputs_of
from bioevent.workers import Workers

log = logging.getLogger(__name__)

# A model that is already trained moves to its own type at this share of the learning rate.
SPECIALISING_RATE = 0.2
SIZES = ("architecture", "tag_size", "lstm_size", "lstm_layers", "tree_size", "pair_size", "transformer")


class Recipe:
    """Making one reads the vectors and parses the text, so all input is checked before a file is written."""

    def __init__(
        self, settings: TrainSettings, split: Split, scorer: Scorer, start: Checkpoint, workers: Workers
    ) -> None:
        self.start = start.models[0] if start.models else None
        if self.start:
            settings = replace(settings, model=_sized_as(self.start.network.settings, settings.model))
        self.settings, self.split, self.scorer, self.workers = settings, split, scorer, workers
        self.device = choose_device(settings.trainer.accelerator)
        name = self.start.parser if self.start else None
        stanza = StanzaParser(settings.parser.package or package_of(name), self.device, True, workers)
        self.teacher = Parser(name, stanza, settings.parser.conllu, settings.parser.allow_other)
        self.transformer = self.start.network.embeddings.transformer if self.start else None
        if settings.model.transformer and not self.start:
            self.transformer = Transformer.pretrained(settings.model.transformer)
        extra = read_extra(settings.extra_corpora, settings.corpus, split, settings.same_types)
        documents = {settings.corpus.name: split.train, **extra}
        sources = (
            read_sources(corpus.folder("train")) for corpus in (settings.corpus, *settings.extra_corpora)
        )
        self.trained_on = start.trained_on.union(*sources, *map(fingerprints, documents.values()))
        texts = [document.text for corpus in documents.values() for document in corpus]
        vectors = self._vectors(
            texts, self.start or start.tagger
        )  # They are trained while the text is parsed.
        self.corpora = self._parse(documents)
        self.vectors = workers.result(vectors)
        self.tagging = Tagging.prepare(settings, split.train, self.vectors, start.tagger)
        self.teaching = None
        if self.corpora:
            assert self.teacher.name
            self.teaching = Teaching.prepare(
                settings, self.parsed, self.teacher.name, self.vectors, start.parser
            )

    def train(self, wanted: Sequence[list[str]], folder: Path) -> Checkpoint:
        """`wanted` are the event types of each model. The parser and the tagger train beside the models."""
        self.logs = folder / "logs"
        self._parser_network = self.teaching and self._start(self.teaching.stage)
        tagger_network = self.tagging and self._start(self.tagging.stage)
        checkpoint = Checkpoint(
            self._train_models(wanted) if self.corpora else [], trained_on=self.trained_on
        )
        if self.tagging and tagger_network:
            checkpoint.tagger = replace(self.tagging.untrained, network=self.workers.result(tagger_network))
        checkpoint.parser = self._learnt_parser() if self.teaching else None
        return checkpoint

    def _parse(self, documents: dict[str, list[Document]]) -> dict[str, LabelledCorpus]:
        """Each corpus with its trees and its targets. A corpus with entities alone needs neither."""
        settings, corpora = self.settings, {}
        if has_entities_alone(self.split.train):
            if settings.extra or settings.ensemble > 1:
                raise BioeventError(
                    "entities alone train one tagger, on one corpus; leave extra= and ensemble= out"
                )
            return {}
        self.parsed: list[Sentence] = []
        for name, corpus in documents.items():
            schema = Schema.learn(corpus)
            by_document = self.teacher.parse_documents(corpus, schema)
            self.parsed += [sentence for sentences in by_document for sentence in sentences if sentence.tree]
            corpora[name] = LabelledCorpus.of(corpus, by_document, schema)
        target = corpora[settings.corpus.name]
        if settings.model.is_paper and not target.schema.event_types:
            raise BioeventError(
                "the paper's recipe learns only events, and there are none; leave experiment=paper out"
            )
        if not any(graph.edges for _, graph in target.sentences) and not target.passages:
            raise BioeventError(
                "no training event has an argument in its own sentence, and no relation joins two given "
                "mentions, so there is nothing to learn; python -m bioevent.check shows what is lost"
            )
        for document in self.split.devel:  # A bad CoNLL-U file should stop the run now, not after training.
            self.teacher.split(document)
        return corpora

    def _train_models(self, wanted: Sequence[list[str]]) -> list[Model]:
        training, models = self.settings.training, []
        if self.settings.model.is_paper:
            for event_types in wanted:
                corpora = {
                    name: corpus.only_event_types(event_types) for name, corpus in self.corpora.items()
                }
                models += self._fit(*self._untrained(corpora, event_types), training)
            return models

        # One type has too few examples to learn the language from, so every model starts from all labels.
        every_type = list(self.corpora[self.settings.corpus.name].schema.event_types)
        untrained, examples = self._untrained(self.corpora, every_type)
        shared = self._fit(untrained, examples, training)
        if wanted == [every_type]:
            return shared
        rate = training.learning_rate * SPECIALISING_RATE
        briefly = replace(training, epochs=training.type_epochs, learning_rate=rate, validations=0)
        target_examples = [example for example in examples if example.sentence.corpus == 0]
        copies = [replace(model, event_types=event_types) for event_types in wanted for model in shared]
        return self._fit(copies, target_examples, briefly)

    def _untrained(
        self, corpora: dict[str, LabelledCorpus], event_types: list[str]
    ) -> tuple[list[Model], list[Example]]:
        """A model for each seed of the ensemble, and the examples that they share."""
        assert self.teacher.name
        schemas = [corpus.schema for corpus in corpora.values()]
        labels = Labels.learn(corpora)
        if self.start:
            labels = with_inputs_of(self.start.network.labels, labels)
        models = []
        for seed in range(self.settings.seed, self.settings.seed + self.settings.ensemble):
            torch.manual_seed(seed)
            network = Network(labels, schemas, self.vectors.size, self.settings.model, self.transformer)
            if self.start:
                transfer(self.start.network, network, self.settings.same_types)
            models.append(Model(network, self.vectors, schemas, event_types, self.teacher.name))
        examples = list(models[0].examples(corpora.values(), self.settings.training.extra_weight))
        if self.transformer and not self.settings.training.transformer_learning_rate:
            add_frozen_states(examples, self.transformer, self.device)
        return models, examples

    def _fit(self, models: list[Model], examples: list[Example], training: TrainingSettings) -> list[Model]:
        """`models` are whole ensembles, in a row. The last one is validated, in this process, which logs."""
        networks, size = [], self.settings.ensemble
        for number, model in enumerate(models):
            seed = self.settings.seed + number % size
            name = "all" if model.predicts_every_type else model.event_types[0]
            name += f"-seed{seed}" if size > 1 else ""
            is_validated = model is models[-1] and training.validations > 0
            module = (
                ValidatedModule(model, training, seed, self._devel_parser, self.scorer)
                if is_validated
                else JointModule(model, replace(training, validations=0), seed)
            )
            devel = self.split.devel if is_validated else []
            data = TrainingData(examples, Batch.of, devel, training.batch_tokens, seed)
            networks.append(
                self._start(Stage(name, folder_name(name), module, data), here=model is models[-1])
            )
        return [
            replace(model, network=self.workers.result(network))
            for model, network in zip(models, networks, strict=True)
        ]

    def _start(self, stage: Stage, here: bool = False) -> Future[Any]:
        log.info("Training %s on %d sentences", stage.name, len(stage.data.examples))
        workers = Workers() if here else self.workers
        return workers.submit(fit, stage, self.logs, self.settings.trainer, bool(self.settings.resume))

    def _learnt_parser(self) -> LearntParser:
        """Waits for the worker that trains it. This process cannot step in, as it may be inside a fit."""
        assert self.teaching and self._parser_network
        return replace(self.teaching.untrained, network=self._parser_network.result().to(self.device))

    def _devel_parser(self) -> Parser:
        return Parser(self.teacher.name, self._learnt_parser(), self.teacher.conllu, self.teacher.allow_other)

    def _vectors(self, texts: list[str], start: Model | Tagger | None) -> Future[WordVectors]:
        if not start and not self.settings.vectors:
            return self.workers.submit(vectors_from_texts, texts, self.settings.word2vec)
        # A worker would have to send them back, and they may be gigabytes.
        return Workers().submit(_existing_vectors, self.settings.vectors, start)


def _existing_vectors(path: str | None, start: Model | Tagger | None) -> WordVectors:
    if not path:
        assert start
        return start.vectors
    log.info("Reading word vectors from %s", path)
    given = WordVectors.read(Path(path))
    if start and given != start.vectors:
        raise BioeventError("the model in init= was trained with other word vectors; leave vectors= out")
    return given


def folder_name(event_type: str) -> str:
    """A type is the user's text, and may hold slashes and dots."""
    return re.sub(r"[^\w-]", lambda match: f"%{ord(match[0]):02X}", event_type)


def _sized_as(start: ModelSettings, wanted: ModelSettings) -> ModelSettings:
    """A fine-tuned network has the shape of the one that it starts from."""
    if (wanted.is_paper and not start.is_paper) or wanted.transformer not in (None, start.transformer):
        raise BioeventError(
            "the model in init= has another architecture or transformer; leave one of the two out"
        )
    sizes = {name: getattr(start, name) for name in SIZES if getattr(start, name) != getattr(wanted, name)}
    if sizes:
        log.info(
            "As in the model of init=: %s", ", ".join(f"model.{key}={value}" for key, value in sizes.items())
        )
    return replace(wanted, **sizes)
