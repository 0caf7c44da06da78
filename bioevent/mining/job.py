"""The work on one chunk, which is the same in this process and on a cluster's worker."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from bioevent.annotation.document import Document, Mention, Relation
from bioevent.annotation.threshold import apply_threshold
from bioevent.formats.folder import Format, format_files
from bioevent.formats.jsonl import format_record
from bioevent.mining.table import format_rows, table_rows
from bioevent.settings import ParserSettings

if TYPE_CHECKING:  # So that a mistake in the input is reported, and a scheduler runs, without torch.
    from bioevent.model.extractor import Extractor

# The name, below the output's path, of an output that is one file.
ITSELF = ""


@dataclass(frozen=True)
class Result:
    """The text to add to each file of the output, and the entities that the model could not use."""

    files: dict[str, str]
    unknown_types: Counter[str]
    found: Counter[str]


@dataclass(frozen=True)
class Job:
    """`entity_types` maps the input's names to the model's. `model` is a digest of the checkpoints."""

    checkpoints: tuple[str, ...]
    model: str
    parser: ParserSettings
    device: str
    cache: bool
    format: Format | Literal["jsonl", "csv"]
    threshold: float
    entity_types: dict[str, str] = field(default_factory=dict)

    def load(self) -> "Extractor":
        # On a CPU, torch keeps a kernel for each of a thousand batch shapes, which seldom recur here.
        for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(variable, "16")
        from bioevent.model.extractor import Extractor

        extractor = Extractor.load(self.checkpoints, self.parser, self.device)
        if not self.cache:
            extractor.parser.stop_caching()
        return extractor

    def run(self, extractor: "Extractor", documents: Sequence[Document]) -> Result:
        shown = [self._as_shown(document, has_tagger=bool(extractor.tagger)) for document in documents]
        unknown: Counter[str] = Counter()
        answers = []
        for document, answer in zip(documents, extractor.extract_chunk(shown), strict=True):
            unknown.update(e.type for e in answer.entities if e.type not in extractor.entity_types)
            kept = document.entities if extractor.ensembles else ()
            own_types = {e.id: e.type for e in kept if e.type in self.entity_types}
            answers.append(apply_threshold(_retyped(answer, own_types), self.threshold))
        # A tagger alone has nothing but entities to show.
        return Result(self._files(answers, entity_rows=not extractor.ensembles), unknown, _found(answers))

    def _as_shown(self, document: Document, has_tagger: bool) -> Document:
        """PubTator and BioC cannot tell a text without entities from a raw one, so neither ends the run."""
        types = {e.id: self.entity_types[e.type] for e in document.entities if e.type in self.entity_types}
        return replace(_retyped(document, types), raw=document.raw and has_tagger)

    def _files(self, answers: Sequence[Document], entity_rows: bool) -> dict[str, str]:
        if self.format == "jsonl":
            return {ITSELF: "".join(map(format_record, answers))}
        if self.format == "csv":
            return {ITSELF: format_rows(table_rows(answers, entity_rows))}
        return {name: text for answer in answers for name, text in format_files(answer, self.format).items()}


def _found(answers: Sequence[Document]) -> Counter[str]:
    return Counter(
        events=sum(len(answer.events) for answer in answers),
        relations=sum(not relation.given for answer in answers for relation in answer.select(Relation)),
        entities=sum(entity.confidence is not None for answer in answers for entity in answer.entities),
    )


def _retyped(document: Document, types: dict[str, str]) -> Document:
    """`types` are by the entities' ids."""
    annotations = tuple(
        replace(a, type=types[a.id]) if isinstance(a, Mention) and a.given and a.id in types else a
        for a in document.annotations
    )
    return replace(document, annotations=annotations)
