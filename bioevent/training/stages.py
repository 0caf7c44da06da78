"""From a recipe to a checkpoint: which networks are fitted, in what order, and on which core."""

import logging
import re
from collections.abc import Sequence
from concurrent.futures import Future
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from bioevent.model.checkpoint import Checkpoint
from bioevent.model.devices import choose_device
from bioevent.model.examples import Batch, Example, LabelledCorpus, Labels
from bioevent.model.model import Model
from bioevent.model.network import Network
from bioevent.scoring.scorer import Scorer
from bioevent.settings import TrainingSettings
from bioevent.tasks.entities.network import SpanNetwork
from bioevent.tasks.syntax.parser import LearntParser
from bioevent.text.parser import Parser
from bioevent.training.data import TrainingData, add_frozen_states
from bioevent.training.fitting import Stage, fit
from bioevent.training.module import JointModule, ValidatedModule
from bioevent.training.recipe import Recipe
from bioevent.training.transfer import transfer, with_inputs_of
from bioevent.workers import Workers

log = logging.getLogger(__name__)

# A model that is already trained moves to its own corpus or type at this share of the learning rate.
SPECIALISING_RATE = 0.2
TARGET_EPOCHS = 3, 20


class Stages:
    """Trains a run's networks. The parser starts at once, and it and the tagger train beside the models."""

    def __init__(self, recipe: Recipe, scorer: Scorer, logs: Path, workers: Workers) -> None:
        self.recipe, self.settings, self.scorer = recipe, recipe.settings, scorer
        self.logs, self.workers = logs, workers
        self.device = choose_device(self.settings.trainer.accelerator)
        self.parser_network = recipe.parser_training and self._start(recipe.parser_training.stage)
        self.tagger_network: Future[SpanNetwork] | None = None

    def train_models(self, wanted: Sequence[list[str]]) -> Checkpoint:
        """`wanted` are the event types of each model. It also waits for the parser and the tagger."""
        checkpoint = Checkpoint([], trained_on=self.recipe.trained_on)
        if self.recipe.corpora:
            if self.settings.events_from:
                checkpoint.models = self._train_events_and_relations_apart()
            elif self.settings.model.is_paper:
                checkpoint.models = self._train_each_type_alone(wanted)
            else:
                checkpoint.models = self._train_shared_then_specialise(wanted)
            checkpoint.parser = self._learnt_parser()
        self._start_tagger()
        if self.recipe.tagger_training and self.tagger_network:
            network = self.workers.result(self.tagger_network)
            checkpoint.tagger = replace(self.recipe.tagger_training.untrained, network=network)
        return checkpoint

    def _train_each_type_alone(self, wanted: Sequence[list[str]]) -> list[Model]:
        """As published: each model sees its own type's labels only."""
        started = []
        for event_types in wanted:
            corpora = {name: c.only_event_types(event_types) for name, c in self.recipe.corpora.items()}
            models, examples = self._untrained(corpora, event_types)
            started += self._start_models(models, examples, self.settings.training, event_types == wanted[-1])
        return self._wait_for(started)

    def _train_events_and_relations_apart(self) -> list[Model]:
        """A model for the events, and an ensemble for the relations. One shared network scored lower."""
        training, corpora, target = self.settings.training, self.recipe.corpora, self.settings.corpus.name
        with_events = {name: replace(c, passages=[]) for name, c in corpora.items() if c.sentences}
        models, examples = self._untrained(with_events, list(corpora[target].schema.event_types))
        started = self._start_models(models[:1], examples, training, last_here=False)
        with_relations = {name: replace(c, sentences=[]) for name, c in corpora.items() if c.passages}
        models, examples = self._untrained(with_relations, [])
        return self._wait_for(started + self._start_models(models, examples, training))

    def _train_shared_then_specialise(self, wanted: Sequence[list[str]]) -> list[Model]:
        """One type has too few examples to learn the language from, so every model starts from all labels."""
        training, corpora = self.settings.training, self.recipe.corpora
        every_type = list(corpora[self.settings.corpus.name].schema.event_types)
        untrained, examples = self._untrained(corpora, every_type)
        others: list[int] = []
        if len(wanted) == 1 and wanted != [every_type]:
            # In a run for one type, the sentences without that type take turns, which halves its time.
            others = _without_type(examples, untrained[0].network, wanted[0][0])
            training = replace(training, steps=training.steps // 2)
        shared = self._wait_for(self._start_models(untrained, examples, training, alternating=others))
        examples = [example for example in examples if example.sentences[0].corpus == 0]
        training = replace(training, learning_rate=training.learning_rate * SPECIALISING_RATE, validations=0)
        if len(corpora) > 1 and training.target_steps:
            shared = self._wait_for(
                self._start_models(shared, examples, _on_target(training), suffix=".target")
            )
        if wanted == [every_type]:
            return shared
        copies = [replace(model, event_types=event_types) for event_types in wanted for model in shared]
        return self._wait_for(
            self._start_models(copies, examples, replace(training, epochs=training.type_epochs))
        )

    def _untrained(
        self, corpora: dict[str, LabelledCorpus], event_types: list[str]
    ) -> tuple[list[Model], list[Example]]:
        """A model for each seed of the ensemble, and the examples that they share."""
        recipe, settings = self.recipe, self.settings
        assert recipe.parser_training
        schemas = [corpus.schema for corpus in corpora.values()]
        labels = Labels.learn(corpora)
        # Each member goes on from its own counterpart, and a type's model from that type's, if there is one.
        init_models = (
            [m for m in recipe.init_models if m.event_types in (event_types, [settings.event_type])]
            or [m for m in recipe.init_models if m.event_types]
            or recipe.init_models
        )
        for init_model in init_models:
            labels = with_inputs_of(init_model.network.labels, labels)
        models: list[Model] = []
        is_frozen = not settings.training.transformer_learning_rate
        for seed in settings.member_seeds:
            torch.manual_seed(seed)
            transformer = recipe.transformer if is_frozen else deepcopy(recipe.transformer)
            network = Network(labels, schemas, recipe.vectors.size, settings.model, transformer)
            if init_models:
                transfer(init_models[len(models) % len(init_models)].network, network, settings.same_types)
            models.append(
                Model(network, recipe.vectors, schemas, event_types, recipe.parser_training.untrained.name)
            )
        examples = list(models[0].examples(corpora.values(), settings.training.extra_weight))
        if recipe.transformer and is_frozen:
            add_frozen_states(examples, recipe.transformer, self.device)
        return models, examples

    def _start_models(
        self,
        models: list[Model],
        examples: list[Example],
        training: TrainingSettings,
        last_here: bool = True,
        alternating: Sequence[int] = (),
        suffix: str = "",
    ) -> list[tuple[Model, Future[Network]]]:
        """`models` lists each ensemble's members in turn. The last trains here, with validation."""
        started, seeds = [], self.settings.member_seeds
        for number, model in enumerate(models):
            seed, is_last = seeds[number % len(seeds)], last_here and model is models[-1]
            name = "all" if model.predicts_every_type else next(iter(model.event_types), "relations")
            name += "" if seed == seeds[-1] else f"-seed{seed}"
            module = (
                ValidatedModule(model, training, seed, self._devel_parser, self.scorer)
                if is_last
                else JointModule(model, replace(training, validations=0), seed)
            )
            if is_last:
                self._start_tagger(here=len(models) >= self.workers.cores)
            devel = self.recipe.devel if is_last else []
            data = TrainingData(examples, Batch.of, devel, training.batch_tokens, seed, alternating)
            stage = Stage(name + suffix, folder_name(name) + suffix, module, data)
            started.append((model, self._start(stage, here=is_last)))
        return started

    def _start_tagger(self, here: bool = False) -> None:
        """Starts it once. With `here`, as when the models need every core, this process trains it first."""
        if self.recipe.tagger_training and not self.tagger_network:
            self.tagger_network = self._start(self.recipe.tagger_training.stage, here)

    def _wait_for(self, started: Sequence[tuple[Model, Future[Network]]]) -> list[Model]:
        return [replace(model, network=self.workers.result(network)) for model, network in started]

    def _start(self, stage: Stage, here: bool = False) -> Future[Any]:
        log.info("Training %s on %d sentences", stage.name, sum(stage.data.sentence_counts))
        workers = Workers(cores=1) if here else self.workers
        return workers.submit(fit, stage, self.logs, self.settings.trainer, bool(self.settings.resume))

    def _learnt_parser(self) -> LearntParser:
        """Waits for its worker. This process cannot train it, as validation calls this inside another fit."""
        assert self.recipe.parser_training and self.parser_network
        return replace(
            self.recipe.parser_training.untrained, network=self.parser_network.result().to(self.device)
        )

    def _devel_parser(self) -> Parser:
        learnt, settings = self._learnt_parser(), self.settings.parser
        return Parser(learnt.name, learnt, settings.conllu, settings.allow_other)


def _on_target(training: TrainingSettings) -> TrainingSettings:
    """The schedule that follows extra corpora. It has no more epochs than the user allows the first."""
    fewest, most = (min(bound, training.epochs or training.max_epochs) for bound in TARGET_EPOCHS)
    return replace(training, epochs=None, steps=training.target_steps, min_epochs=fewest, max_epochs=most)


def _without_type(examples: Sequence[Example], network: Network, event_type: str) -> list[int]:
    has_type = np.array([event_type in label.split() for label in network.labels.events.triggers])
    return [index for index, example in enumerate(examples) if not has_type[example.events.triggers].any()]


def folder_name(event_type: str) -> str:
    """A type is the user's text, and may hold slashes and dots."""
    return re.sub(r"[^\w-]", lambda match: f"%{ord(match[0]):02X}", event_type)
