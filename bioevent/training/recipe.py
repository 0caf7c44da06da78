"""From the documents of one split to trained models: which networks are fitted, on what, in what order."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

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
from bioevent.text.parser import Parser
from bioevent.text.vectors import WordVectors
from bioevent.text.word2vec import vectors_from_texts
from bioevent.training.data import TrainingData, add_frozen_states
from bioevent.training.extra import read_extra
from bioevent.training.fitting import Stage, fit
from bioevent.training.module import JointModule
from bioevent.training.tagging import Tagging
from bioevent.training.transfer import transfer, with_inputs_of

log = logging.getLogger(__name__)

# A model that is already trained moves to its own type at this share of the learning rate.
SPECIALISING_RATE = 0.2
SIZES = ("architecture", "tag_size", "lstm_size", "lstm_layers", "tree_size", "pair_size", "transformer")


class Recipe:
    """Making one reads the vectors and parses the text, so all input is checked before a file is written."""

    def __init__(self, settings: TrainSettings, split: Split, scorer: Scorer, start: Checkpoint) -> None:
        self.start = start.models[0] if start.models else None
        if self.start:
            settings = replace(settings, model=_sized_as(self.start.network.settings, settings.model))
        self.settings, self.split, self.scorer = settings, split, scorer
        self.device = choose_device(settings.trainer.accelerator)
        self.parser = Parser(
            self.start.parser if self.start else None,
            settings.parser.package,
            settings.parser.conllu,
            settings.parser.allow_other,
            self.device,
            cache=True,
        )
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
        self.vectors = self._vectors(texts, self.start or start.tagger)
        self.tagging = Tagging.prepare(settings, split.train, self.vectors, start.tagger)
        self.corpora: dict[str, LabelledCorpus] = {}
        if has_entities_alone(split.train):
            if settings.extra or settings.ensemble > 1:
                raise BioeventError(
                    "entities alone train one tagger, on one corpus; leave extra= and ensemble= out"
                )
            return
        self.corpora = {name: self._labelled(corpus) for name, corpus in documents.items()}
        target = self.corpora[settings.corpus.name]
        self.schema = target.schema
        if settings.model.is_paper and not self.schema.event_types:
            raise BioeventError(
                "the paper's recipe learns only events, and there are none; leave experiment=paper out"
            )
        if not any(graph.edges for _, graph in target.sentences) and not target.passages:
            raise BioeventError(
                "no training event has an argument in its own sentence, and no relation joins two given "
                "mentions, so there is nothing to learn; python -m bioevent.check shows what is lost"
            )
        # Now rather than after training, in case they come from another parser or cannot be read.
        self.parser.parse_documents(split.devel, self.schema, progress=True)

    def _labelled(self, documents: Sequence[Document]) -> LabelledCorpus:
        schema = Schema.learn(documents)
        return LabelledCorpus.of(
            documents, self.parser.parse_documents(documents, schema, progress=True), schema
        )

    def train(self, wanted: Sequence[list[str]], folder: Path) -> Iterator[list[Model]]:
        """For each set of event types in `wanted`, the members of its ensemble."""
        training = self.settings.training
        if not self.corpora:
            return
        if self.settings.model.is_paper:
            for event_types in wanted:
                corpora = {
                    name: corpus.only_event_types(event_types) for name, corpus in self.corpora.items()
                }
                yield self._fit(*self._untrained(corpora, event_types), training, folder)
            return

        # One type has too few examples to learn the language from, so every model starts from all labels.
        every_type = list(self.schema.event_types)
        untrained, examples = self._untrained(self.corpora, every_type)
        shared = self._fit(untrained, examples, training, folder)
        rate = training.learning_rate * SPECIALISING_RATE
        briefly = replace(training, epochs=training.type_epochs, learning_rate=rate, validations=0)
        target_examples = [example for example in examples if example.sentence.corpus == 0]
        for event_types in wanted:
            members = [replace(model, event_types=event_types) for model in shared]
            yield (
                members if event_types == every_type else self._fit(members, target_examples, briefly, folder)
            )

    def _untrained(
        self, corpora: dict[str, LabelledCorpus], event_types: list[str]
    ) -> tuple[list[Model], list[Example]]:
        """A model for each seed of the ensemble, and the examples that they share."""
        assert self.parser.name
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
            models.append(Model(network, self.vectors, schemas, event_types, self.parser.name))
        examples = list(models[0].examples(corpora.values(), self.settings.training.extra_weight))
        if self.transformer and not self.settings.training.transformer_learning_rate:
            add_frozen_states(examples, self.transformer, self.device)
        return models, examples

    def _fit(
        self, members: list[Model], examples: list[Example], training: TrainingSettings, folder: Path
    ) -> list[Model]:
        fitted = []
        for seed, model in enumerate(members, self.settings.seed):
            name = "all" if model.event_types == list(self.schema.event_types) else model.event_types[0]
            name += f"-seed{seed}" if len(members) > 1 else ""
            log.info("Training %s on %d sentences", name, len(examples))
            module = JointModule(model, training, self.parser, self.scorer, seed)
            data = TrainingData(examples, Batch.of, self.split.devel, training.batch_tokens, seed)
            stage = Stage(name, folder / "logs" / folder_name(name), resume=self.settings.resume is not None)
            fit(module, data, stage, self.settings.trainer)
            fitted.append(replace(model, network=module.average))
        return fitted

    def _vectors(self, texts: list[str], start: Model | Tagger | None) -> WordVectors:
        given = None
        if self.settings.vectors:
            log.info("Reading word vectors from %s", self.settings.vectors)
            given = WordVectors.read(Path(self.settings.vectors))
        if start and given and given != start.vectors:
            raise BioeventError("the model in init= was trained with other word vectors; leave vectors= out")
        return start.vectors if start else given or vectors_from_texts(texts, self.settings.word2vec)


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
