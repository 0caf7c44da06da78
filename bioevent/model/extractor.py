"""The Python API for prediction: `bioevent.load`, and the extractor that it returns."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from bioevent.annotation.chunks import in_chunks
from bioevent.annotation.document import Document
from bioevent.annotation.papers import is_among
from bioevent.errors import BioeventError
from bioevent.model.checkpoint import CheckpointPaths, load_checkpoint
from bioevent.model.devices import choose_device
from bioevent.model.entity_types import HOW_TO_MAP, Unusable, describe_counts
from bioevent.model.pipeline import Pipeline
from bioevent.model.texts import Entities, Text, as_documents
from bioevent.progress import progress_bar
from bioevent.settings import ParserSettings
from bioevent.text.parser import Parser, SentenceParser
from bioevent.text.stanza_parser import StanzaParser, package_of

log = logging.getLogger(__name__)


def load(
    checkpoint: CheckpointPaths,
    device: str = "auto",
    *,
    entity_types: Mapping[str, str] | None = None,
    same_types: Sequence[Sequence[str]] | None = None,
    parser: ParserSettings | None = None,
    cache: bool = False,
) -> "Extractor":
    """An extractor, from a model's file or a run's folder. The options are those of `bioevent predict`."""
    torch_device = choose_device(device)
    loaded = load_checkpoint(checkpoint, torch_device)
    settings = parser or ParserSettings(package=None, conllu=True, allow_other=False)
    teacher = loaded.models[0].parser if loaded.models else None
    stanza = StanzaParser(settings.package or package_of(teacher), torch_device, cache)
    sentence_parser: SentenceParser = loaded.parser if loaded.parser and not settings.package else stanza
    syntax = Parser(teacher, sentence_parser, settings.conllu, settings.allow_other)
    return Extractor(loaded, syntax, entity_types, same_types)


class Extractor(Pipeline):
    """Finds entities, events and relations. `threshold` drops those that are less confident."""

    def __call__(
        self, texts: Text | Iterable[Text], entities: Entities | None = None, threshold: float = 0.0
    ) -> Any:
        """A string or a document gives a document, and several give a list.

        `entities` are one text's, as `(start, end, type)`. Without them, the model finds its own.
        """
        answers = list(self.extract(as_documents(texts, entities), threshold))
        return answers[0] if isinstance(texts, Text) else answers

    def extract(self, texts: Iterable[Text], threshold: float = 0.0) -> Iterator[Document]:
        """As a call, but one by one, so that the input need not fit in memory."""
        if not 0 <= threshold <= 1:
            raise BioeventError(f"threshold is {threshold}; it must be from 0 to 1")
        unusable = Unusable()
        for number, chunk in enumerate(in_chunks(as_documents(texts))):
            if number == 0:
                self.require_entities(chunk)
            unusable += self.count_unusable(chunk)
            yield from self.predict(chunk, threshold)
        self.warn(unusable)

    def answer(self, gold: Sequence[Document], warn: bool = True) -> dict[str, Document]:
        """Answers by document id, to be scored. It can `warn` if the model has trained on any of them."""
        if warn and (seen := sum(is_among(document, self.checkpoint.trained_on) for document in gold)):
            log.warning(
                "The model has trained on %d of these documents, so their score would flatter it.", seen
            )
        answers = progress_bar("Predicting", "documents", self.extract(gold), total=len(gold))
        return {answer.id: answer for answer in answers}

    def require_entities(self, first_chunk: Sequence[Document]) -> None:
        """Only the first chunk is checked: in PubTator and BioC, a later text may simply have no entities."""
        if not self.tagger and all(document.raw for document in first_chunk):
            raise BioeventError(
                "the text's entities are not marked, and this model has no tagger to find them; give them "
                "with the text, or train again with tagger.epochs above 0"
            )

    def count_unusable(self, documents: Sequence[Document]) -> Unusable:
        usable = {*self.entity_types, *self.renamed_types}
        types = (entity.type for document in documents if self.ensembles for entity in document.entities)
        raw = 0 if self.tagger else sum(document.raw for document in documents)
        return Unusable(Counter(name for name in types if name not in usable), raw)

    def warn(self, unusable: Unusable) -> None:
        predicted = {*self.schema.found_types, *self.schema.event_types}
        replaced = Counter({name: count for name, count in unusable.entities.items() if name in predicted})
        if replaced:
            message = "the model predicts these types itself, so the input's were left out: %s"
            log.warning(message, describe_counts(replaced))
        if unknown := unusable.entities - replaced:
            message = (
                "entities of types that the model does not know were read as plain words: %s. It knows %s; %s"
            )
            log.warning(message, describe_counts(unknown), ", ".join(self.entity_types), HOW_TO_MAP)
        if unusable.raw:
            log.warning(
                "%d document(s) have no entities marked, and this model cannot find any", unusable.raw
            )
