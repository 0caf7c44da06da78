"""The stage of a run that teaches the checkpoint's own parser."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch

from bioevent.model.checkpoint import Checkpoint
from bioevent.settings import TrainSettings
from bioevent.tasks.syntax.parser import LearntParser
from bioevent.tasks.syntax.targets import ParserBatch, ParserVocabulary
from bioevent.text.parser import Parser
from bioevent.text.sentence import Sentence
from bioevent.text.vectors import WordVectors
from bioevent.training.averaging import AveragingModule
from bioevent.training.data import TrainingData
from bioevent.training.fitting import Stage
from bioevent.training.transfer import transfer

log = logging.getLogger(__name__)

# The teacher's labels are plentiful and consistent, so a short, fast schedule will do.
SCHEDULE: dict[str, Any] = {
    "min_epochs": 5,
    "steps": 800,
    "learning_rate": 0.008,
    "averaging": 0.99,
    "validations": 0,
}
BATCH_TOKENS = 1000
# With fewer tokens, Stanza also parses the sentences without entities, and the dropout is higher.
ENOUGH_TOKENS = 60_000
DROPOUT, SMALL_CORPUS_DROPOUT = 0.1, 0.3


@dataclass
class ParserTraining:
    untrained: LearntParser
    stage: Stage

    @classmethod
    def prepare(
        cls,
        settings: TrainSettings,
        sentences: Sequence[Sentence],
        teacher: Parser,
        vectors: WordVectors,
        init: Checkpoint,
    ) -> "ParserTraining":
        """Of the training `sentences`, the teacher has so far parsed those that may hold an event."""
        assert teacher.name
        parsed = [sentence for sentence in sentences if sentence.tree]
        is_small = sum(map(len, parsed)) < ENOUGH_TOKENS
        if is_small and teacher.name.startswith("stanza/"):
            parsed = teacher.parse(sentences)
        if not (start := init.parser) and init.models and is_small:
            log.warning(
                "The model in init= has no parser of its own, so one is taught from these few sentences. "
                "Train that model again for a better one."
            )
        vocabulary = ParserVocabulary.learn(parsed)
        if start:
            vocabulary = vocabulary.joined_with(start.vocabulary)
        torch.manual_seed(settings.seed)
        size, dropout = (
            start.size if start else settings.syntax.size,
            SMALL_CORPUS_DROPOUT if is_small else DROPOUT,
        )
        parser = LearntParser.untrained(vocabulary, vectors, size, teacher.name, dropout)
        training = replace(settings.training, epochs=settings.syntax.epochs, **SCHEDULE)
        if start:
            transfer(start.network, parser.network, same_types=[])
            training = replace(training, steps=0, learning_rate=training.learning_rate / 8)
        module = AveragingModule(parser.network, vocabulary, training, settings.seed)
        examples = [parser.example(sentence) for sentence in parsed]
        data = TrainingData(examples, ParserBatch.of, [], BATCH_TOKENS, settings.seed)
        return cls(parser, Stage("the parser", "syntax.parser", module, data))
