"""The stage of a run that teaches the checkpoint's own parser."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch

from bioevent.settings import TrainSettings
from bioevent.tasks.syntax.parser import LearntParser
from bioevent.tasks.syntax.targets import ParserBatch, ParserVocabulary
from bioevent.text.sentence import Sentence
from bioevent.text.vectors import WordVectors
from bioevent.training.averaging import AveragingModule
from bioevent.training.data import TrainingData
from bioevent.training.fitting import Stage
from bioevent.training.transfer import transfer

# The teacher's labels are plentiful and consistent, so a short, fast schedule will do.
SCHEDULE: dict[str, Any] = {
    "min_epochs": 5,
    "steps": 900,
    "learning_rate": 0.008,
    "averaging": 0.99,
    "validations": 0,
}
BATCH_TOKENS = 1000


@dataclass
class Teaching:
    untrained: LearntParser
    stage: Stage

    @classmethod
    def prepare(
        cls,
        settings: TrainSettings,
        parsed: Sequence[Sentence],
        teacher: str,
        vectors: WordVectors,
        start: LearntParser | None,
    ) -> "Teaching":
        """`parsed` are the training sentences, with the tags and trees of the parser called `teacher`."""
        vocabulary = ParserVocabulary.learn(parsed)
        if start:
            vocabulary = vocabulary.joined_with(start.vocabulary)
        torch.manual_seed(settings.seed)
        parser = LearntParser.untrained(
            vocabulary, vectors, start.size if start else settings.syntax.size, teacher
        )
        training = replace(settings.training, epochs=settings.syntax.epochs, **SCHEDULE)
        if start:
            transfer(start.network, parser.network, same_types=[])
            training = replace(training, steps=0, learning_rate=training.learning_rate / 8)
        module = AveragingModule(parser.network, vocabulary, training, settings.seed)
        examples = [parser.example(sentence) for sentence in parsed]
        data = TrainingData(examples, ParserBatch.of, [], BATCH_TOKENS, settings.seed)
        return cls(parser, Stage("the parser", "syntax.parser", module, data))
