"""The work on one chunk, which is the same in this process and on a cluster's worker."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from bioevent.annotation.document import Document, Relation
from bioevent.formats.folder import Format, format_files
from bioevent.formats.jsonl import format_record
from bioevent.mining.table import format_rows, table_rows
from bioevent.model.entity_types import Unusable
from bioevent.settings import ParserSettings

if TYPE_CHECKING:  # So that a mistake in the input is reported, and a scheduler runs, without torch.
    from bioevent.model.extractor import Extractor

# The name, below the output's path, of an output that is one file.
ITSELF = ""


@dataclass(frozen=True)
class Result:
    """The text to add to each file of the output, what the model could not use, and what it found."""

    files: dict[str, str]
    unusable: Unusable
    found: Counter[str]


@dataclass(frozen=True)
class Job:
    """`model` is a digest of the checkpoints. The other fields are settings of `predict`."""

    checkpoints: tuple[str, ...]
    model: str
    parser: ParserSettings
    device: str
    cache: bool
    format: Format | Literal["jsonl", "csv"]
    threshold: float
    entity_types: dict[str, str] | None
    same_types: list[list[str]]

    def load(self) -> "Extractor":
        # On a CPU, torch keeps a kernel for each of a thousand batch shapes, which seldom recur here.
        for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(variable, "16")
        from bioevent.model.extractor import load

        types: dict[str, Any] = {"entity_types": self.entity_types, "same_types": self.same_types}
        return load(self.checkpoints, self.device, parser=self.parser, cache=self.cache, **types)

    def run(self, extractor: "Extractor", documents: Sequence[Document]) -> Result:
        answers = extractor.predict(documents, self.threshold)
        # A tagger alone has nothing but entities to show.
        files = self._files(answers, entity_rows=not extractor.ensembles)
        return Result(files, extractor.count_unusable(documents), _found(answers))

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
