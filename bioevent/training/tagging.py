"""The stage of a run that trains the entity tagger."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from typing import Any

import torch

from bioevent.annotation.document import Document
from bioevent.annotation.given import has_entities_alone
from bioevent.errors import BioeventError
from bioevent.formats.inputs import iter_texts
from bioevent.identifiers.lexicon import load_lexicon
from bioevent.progress import progress_bar
from bioevent.settings import TaggerSettings, TrainSettings
from bioevent.tasks.entities.coupling import Coupling
from bioevent.tasks.entities.spans import NamedSentence, named_sentences
from bioevent.tasks.entities.tagger import NO_COUPLING, Tagger
from bioevent.tasks.entities.targets import SpanBatch, TaggerVocabulary
from bioevent.text.vectors import WordVectors
from bioevent.training.averaging import AveragingModule
from bioevent.training.data import TrainingData
from bioevent.training.fitting import Stage
from bioevent.training.transfer import transfer

log = logging.getLogger(__name__)

# Beside an event model the tagger gets a shorter schedule, which on GE11 costs it little.
SCHEDULE: dict[str, Any] = {"min_epochs": 4, "steps": 1500}
SCHEDULE_ALONE = {"min_epochs": 10, "steps": 3000}
# In so few epochs, it learns more from smaller batches and with less weight decay than the event network.
BATCH_SHARE, WEIGHT_DECAY_SHARE = 1 / 2, 1 / 3


@dataclass
class TaggerTraining:
    untrained: Tagger
    stage: Stage

    @classmethod
    def prepare(
        cls,
        settings: TrainSettings,
        documents: Sequence[Document],
        extra: Mapping[str, Sequence[Document]],
        vectors: WordVectors,
        start: Tagger | None,
    ) -> "TaggerTraining | None":
        """Reads all input. None if no tagger is wanted, or if there is no entity for one to learn."""
        labelled = (
            [named for d in documents for named in named_sentences(d)] if settings.tagger.epochs != 0 else []
        )
        if not any(named.types for named in labelled):
            if has_entities_alone(documents):
                raise BioeventError(
                    "the corpus has entities alone, so only a tagger can be trained; that needs "
                    "tagger.epochs above 0, and entities that are whole words"
                )
            return None
        entities, learnt = (
            sum(len(d.entities) for d in documents),
            sum(len(named.types) for named in labelled),
        )
        if learnt < entities:
            log.info(
                "The tagger learns %d of %d entities; the rest are not runs of whole tokens", learnt, entities
            )
        types = {name for named in labelled for name in named.types.values()}
        for corpus, its_documents in extra.items():
            labelled += [
                NamedSentence(sentence, {run: name for run, name in runs.items() if name in types}, corpus)
                for document in its_documents
                for sentence, runs, _ in named_sentences(document)
            ]
        vocabulary, coupling = TaggerVocabulary.learn(labelled), _coupling(settings.tagger, labelled)
        size = start.size if start else settings.tagger.size
        if start:
            vocabulary.features = sorted({*vocabulary.features, *start.vocabulary.features})
            coupling = start.coupling if coupling is NO_COUPLING else coupling
        torch.manual_seed(settings.seed)
        tagger = Tagger.untrained(vocabulary, vectors, coupling, size)
        if start and (coupling is start.coupling):  # Its weights mean nothing with other statistics.
            transfer(start.network, tagger.network, settings.same_types)
        elif start:
            log.warning("With new text or a new dictionary for the tagger, the tagger of init= is not used.")
        schedule = SCHEDULE_ALONE if has_entities_alone(documents) else SCHEDULE
        training = replace(settings.training, epochs=settings.tagger.epochs, validations=0, **schedule)
        training = replace(training, weight_decay=training.weight_decay * WEIGHT_DECAY_SHARE)
        module = AveragingModule(tagger.network, vocabulary, training, settings.seed)
        collate = partial(SpanBatch.of, coupling_values=coupling.values)
        examples = [tagger.example(named) for named in labelled]
        data = TrainingData(examples, collate, [], ceil(training.batch_tokens * BATCH_SHARE), settings.seed)
        return cls(tagger, Stage("the entity tagger", "entity.tagger", module, data))


def _coupling(settings: TaggerSettings, labelled: Sequence[NamedSentence]) -> Coupling:
    if not settings.unlabelled and not settings.dictionary and not settings.lexicon:
        return NO_COUPLING
    dictionary = list(iter_texts(settings.dictionary)) if settings.dictionary else []
    dictionary += load_lexicon().names() if settings.lexicon else []
    texts: Iterable[str] = ()
    if settings.unlabelled:
        texts = progress_bar("Counting names", "paragraphs", iter_texts(settings.unlabelled))
    coupling = Coupling.learn(labelled, texts, dictionary)
    log.info("The unlabelled text and the dictionary describe %d names", len(coupling.keys))
    return coupling
