"""The work on one chunk, which is the same in this process and on a worker."""

import hashlib
import os
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from bioevent.annotation.document import Document
from bioevent.formats.common.records import Outcome
from bioevent.formats.folder import Format, folder_format, is_annotated
from bioevent.formats.inputs import iter_outcomes
from bioevent.mining.outputs import OutputFormat, format_output, output_format
from bioevent.model.entity_types import Unusable
from bioevent.settings import PredictSettings
from bioevent.storage import as_paths

if TYPE_CHECKING:  # So that a mistake in the input is reported without waiting for torch.
    from bioevent.model.extractor import Extractor


class Result(NamedTuple):
    """The text to add to each file of the output, what the model could not use, and what it found."""

    files: dict[str, str]
    unusable: Unusable
    found: Counter[str]


@dataclass(frozen=True)
class Job:
    """`model` is a digest of the checkpoints."""

    settings: PredictSettings
    model: str
    format: OutputFormat

    @classmethod
    def of(cls, settings: PredictSettings) -> "Job":
        # A worker may have another working directory.
        paths = [path.absolute() if settings.scheduler else path for path in as_paths(settings.checkpoint)]
        digest = hashlib.sha256()
        for path in paths:
            for file in [path] if path.is_file() else sorted([*path.glob("*.ckpt"), *path.glob("*/*.ckpt")]):
                with file.open("rb") as contents:
                    digest.update(hashlib.file_digest(contents, "sha256").digest())
        assert settings.input
        annotated = is_annotated(source := Path(settings.input))
        folder = cast(Format, settings.folder_format or (folder_format(source) if annotated else "standoff"))
        # A corpus is predicted again and again. Literature is read once, and its parses would fill the disk.
        cache = (annotated and not settings.scheduler) if settings.cache is None else settings.cache
        settings = replace(settings, checkpoint=paths, cache=cache)
        return cls(settings, digest.hexdigest(), output_format(settings.output, folder))

    @property
    def source(self) -> Path:
        assert self.settings.input
        return Path(self.settings.input)

    def read(self, raw: bool = False) -> Iterator[Outcome]:
        return iter_outcomes(self.source, raw, self.settings.corpus.given, self.settings.corpus.pattern)

    def load(self, device: str | None = None) -> "Extractor":
        # On a CPU, torch keeps a kernel for each of a thousand batch shapes, which seldom recur here.
        for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(variable, "16")
        from bioevent.model.devices import take_own_gpu
        from bioevent.model.extractor import load

        if (device or self.settings.device) != "cpu":
            take_own_gpu()
        options = {
            name: getattr(self.settings, name) for name in ("entity_types", "same_types", "parser", "cache")
        }
        return load(self.settings.checkpoint, device or self.settings.device, **options)

    def run(self, extractor: "Extractor", documents: Sequence[Document]) -> Result:
        from bioevent.model.devices import one_thread

        with one_thread():
            answers = extractor.predict(documents, self.settings.threshold)
        found = Counter(
            events=sum(len(answer.events) for answer in answers),
            relations=sum(not relation.given for answer in answers for relation in answer.relations.values()),
            entities=sum(entity.confidence is not None for answer in answers for entity in answer.entities),
        )
        # A tagger alone has nothing but entities to show.
        files = format_output(answers, self.format, entity_rows=not extractor.ensembles)
        return Result(files, extractor.count_unusable(documents), found)


# A worker keeps its model between chunks. If it has several threads, they take turns.
_loaded: "tuple[Job, Extractor] | None" = None
_turn = threading.Lock()


def run_on_worker(job: Job, documents: Sequence[Document]) -> Result:
    global _loaded
    with _turn:
        if _loaded is None or _loaded[0] != job:
            _loaded = None  # Frees the old model first.
            _loaded = job, job.load()
        return job.run(_loaded[1], documents)
