"""From the documents of one split to trained models: which networks are fitted, on what, in what order."""

import copy
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch

from bioevent.errors import BioeventError
from bioevent.extraction.checkpoint import load_models
from bioevent.extraction.extractor import choose_device
from bioevent.extraction.model import Model
from bioevent.model.examples import Example
from bioevent.model.network import Network
from bioevent.model.transformer import Transformer
from bioevent.model.vocabulary import Vocabulary
from bioevent.scoring.scorer import Scorer
from bioevent.settings import TrainingSettings, TrainSettings
from bioevent.syntax.parser import Parser
from bioevent.training.data import (
    EventData,
    LabelledCorpus,
    add_frozen_states,
    make_examples,
    parse_documents,
)
from bioevent.training.fitting import Stage, fit
from bioevent.training.module import JointModule
from bioevent.training.splits import Split, read_extra
from bioevent.training.transfer import transfer, with_inputs_of
from bioevent.vectors.table import WordVectors
from bioevent.vectors.word2vec import vectors_from_texts

log = logging.getLogger(__name__)

# A model that is already trained moves to its own type at this share of the learning rate.
SPECIALISING_RATE = 0.2
SIZES = ("architecture", "tag_size", "lstm_size", "lstm_layers", "tree_size", "pair_size", "transformer")


class Recipe:
    """Making one reads the vectors and parses the text, so all input is checked before a file is written."""

    def __init__(self, settings: TrainSettings, split: Split, scorer: Scorer) -> None:
        self.settings, self.split, self.scorer = settings, split, scorer
        self.start = load_models(settings.init)[0] if settings.init else None
        self.model_settings = settings.model
        if self.start:
            sizes = {name: getattr(self.start.network.settings, name) for name in SIZES}
            self.model_settings = replace(settings.model, **sizes)
        self.device = choose_device(settings.trainer.accelerator)
        self.parser = Parser(
            self.start.parser if self.start else None,
            settings.parser.package,
            settings.parser.conllu,
            settings.parser.allow_other,
            self.device,
        )
        self.transformer = self.start.network.embeddings.transformer if self.start else None
        if settings.model.transformer and not self.start:
            self.transformer = Transformer.pretrained(settings.model.transformer)
        extra = read_extra(settings.extra_corpora, settings.corpus, split, settings.same_types)
        documents = {settings.corpus.name: split.train, **extra}
        self.vectors = self._vectors([document.text for own in documents.values() for document in own])
        self.corpora = {name: LabelledCorpus.of(own, self.parser) for name, own in documents.items()}
        self.schema = self.corpora[settings.corpus.name].schema
        # Now rather than after training, in case they come from another parser or cannot be read.
        parse_documents(split.devel, self.schema, self.parser)

    def train(self, wanted: Sequence[Sequence[str]], folder: Path) -> Iterator[list[Model]]:
        """For each set of event types in `wanted`, the members of its ensemble."""
        seeds = range(self.settings.seed, self.settings.seed + self.settings.ensemble)
        if self.model_settings.is_paper:
            for event_types in wanted:
                corpora = {
                    name: corpus.with_own_labels_only(event_types) for name, corpus in self.corpora.items()
                }
                yield [self._from_scratch(corpora, event_types, seed, folder)[0] for seed in seeds]
            return

        # One type has too few examples to learn the language from, so every model starts from all labels.
        every_type = list(self.schema.event_types)
        shared, examples = zip(
            *(self._from_scratch(self.corpora, every_type, seed, folder) for seed in seeds), strict=True
        )
        training = self.settings.training
        briefly = replace(
            training,
            epochs=training.type_epochs,
            learning_rate=training.learning_rate * SPECIALISING_RATE,
            validations=0,
        )
        own_examples = [example for example in examples[0] if example.corpus == 0]
        for event_types in wanted:
            if event_types == every_type:
                yield list(shared)
            else:
                yield [
                    self._fit(
                        replace(model, event_types=list(event_types)), own_examples, briefly, seed, folder
                    )
                    for model, seed in zip(shared, seeds, strict=True)
                ]

    def _from_scratch(
        self, corpora: dict[str, LabelledCorpus], event_types: Sequence[str], seed: int, folder: Path
    ) -> tuple[Model, list[Example]]:
        schemas = {name: corpus.schema for name, corpus in corpora.items()}
        vocabulary = Vocabulary.learn(
            schemas, [pair for corpus in corpora.values() for pair in corpus.sentences]
        )
        if self.start:
            vocabulary = with_inputs_of(self.start.network.vocabulary, vocabulary)
        torch.manual_seed(seed)
        network = Network(
            vocabulary,
            list(schemas.values()),
            self.vectors.size,
            self.model_settings,
            copy.deepcopy(self.transformer),
        )
        if self.start:
            transfer(self.start.network, network, self.settings.same_types)
        assert self.parser.name
        model = Model(network, self.vectors, list(schemas.values()), list(event_types), self.parser.name)
        examples = make_examples(corpora, model)
        if self.transformer and not self.settings.training.transformer_learning_rate:
            add_frozen_states(examples, self.transformer, self.device)
        return self._fit(model, examples, self.settings.training, seed, folder), examples

    def _fit(
        self, model: Model, examples: list[Example], training: TrainingSettings, seed: int, folder: Path
    ) -> Model:
        name = "all" if model.event_types == list(self.schema.event_types) else model.event_types[0]
        name += f"-seed{seed}" if self.settings.ensemble > 1 else ""
        log.info("Training %s on %d sentences", name, len(examples))
        module = JointModule(model, training, self.parser, self.scorer, seed)
        data = EventData(examples, self.split.devel, training.batch_tokens, seed)
        stage = Stage(name, folder / "logs" / name, resume=self.settings.resume is not None)
        return fit(module, data, stage, self.settings.trainer)

    def _vectors(self, texts: list[str]) -> WordVectors:
        given = None
        if self.settings.vectors:
            log.info("Reading word vectors from %s", self.settings.vectors)
            given = WordVectors.read(Path(self.settings.vectors))
        if self.start and given and given != self.start.vectors:
            raise BioeventError("the model in init= was trained with other word vectors; leave vectors= out")
        return (
            self.start.vectors if self.start else given or vectors_from_texts(texts, self.settings.word2vec)
        )
