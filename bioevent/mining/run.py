"""A whole run of `predict`."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bioevent.annotation.document import Document
from bioevent.errors import BioeventError, InputError, Problem
from bioevent.formats.brat import AnnotationConf
from bioevent.formats.common.records import without_errors
from bioevent.formats.folder import file_names, is_annotated, iter_folder
from bioevent.formats.registry import READABLE
from bioevent.mining.chunks import Chunk, split_chunks
from bioevent.mining.cluster import run_on_cluster
from bioevent.mining.collisions import reject_collisions
from bioevent.mining.cores import run_on_cores
from bioevent.mining.job import Job
from bioevent.mining.journal import Journal
from bioevent.mining.outputs import SINGLE_FILE
from bioevent.mining.table import CSV_HEADER
from bioevent.model.entity_types import HOW_TO_MAP, Unusable, describe_counts
from bioevent.progress import progress_bar
from bioevent.settings import PredictSettings
from bioevent.storage import require_outside

if TYPE_CHECKING:
    from bioevent.model.extractor import Extractor

log = logging.getLogger(__name__)


@dataclass
class Summary:
    """Of the whole output, with what was written before a resumption."""

    documents: int = 0
    skipped: int = 0
    unusable: Unusable = field(default_factory=Unusable)
    # Events, relations and entities: only since the resumption.
    found: Counter[str] = field(default_factory=Counter, compare=False)

    def count(self, chunk: Chunk) -> None:
        self.documents += len(chunk.documents)
        self.skipped += len(chunk.errors)


def mine(settings: PredictSettings, finish: Callable[[], None] = lambda: None) -> Summary:
    """Predicts for every record of the input, or goes on with the unfinished run that began to.

    `finish` may read the whole output. The run counts as unfinished until it returns.
    """
    job = Job.of(settings)
    source, output = job.source, Path(settings.output)
    journal = Journal(output, is_folder=job.format in ("standoff", "brat"))
    require_outside(output, source)
    # Reading is quick beside predicting, so a broken corpus stops the run before anything is written.
    total = _count_documents(job) if is_annotated(source) else None
    chunks = _read_chunks(job, journal)
    first = next(chunks, Chunk())
    if not first.documents:  # If a whole chunk of records is bad, the input is refused.
        raise first.errors[0] if first.errors else InputError(Problem(source, None, "no text here", READABLE))
    chunks = chain([first], chunks)

    # Also for a cluster, so that what is wrong with the model is found at once. This machine needs no GPU.
    extractor = job.load("cpu" if settings.scheduler else None)
    extractor.require_entities(first.documents)
    if extractor.ensembles and not (extractor.tagger and any(document.raw for document in first.documents)):
        _require_usable_entities(job, first.documents, extractor)

    with journal.open(_what_decides_the_output(job)):
        summary, incomplete = _skip_written_chunks(chunks, job, journal)
        _write_again(incomplete, job, journal, extractor)
        results = (
            run_on_cluster(settings.scheduler, job, chunks)
            if settings.scheduler
            else run_on_cores(job, extractor, chunks)
        )
        bar = progress_bar("Predicting", "documents", total=total, initial=summary.documents)
        with closing(results), bar:
            for chunk, (files, unusable, found) in results:
                for error in chunk.errors:
                    log.warning("skipped %s", error.problems[0])
                if job.format == "csv" and not journal.state.chunks:
                    files = {SINGLE_FILE: CSV_HEADER + files[SINGLE_FILE]}
                summary.count(chunk)
                summary.unusable += unusable
                summary.found += found
                journal.write(files, chunk.digest, summary.unusable)
                bar.update(len(chunk.documents))
        if job.format == "brat":
            conf = AnnotationConf(iter_folder(output, keep_empty=True))
            for name, data in conf.files(source, conf.relation_types - extractor.relation_types).items():
                journal.add(name, data)
        finish()
    extractor.warn(summary.unusable)
    return summary


def _count_documents(job: Job) -> int:
    counts = Counter(document.raw for document in without_errors(job.read()))
    if counts[True]:
        log.info("%d of %d texts are not annotated, and are read as raw text", counts[True], counts.total())
    return counts.total()


def _read_chunks(job: Job, journal: Journal) -> Iterator[Chunk]:
    outcomes = job.read(job.settings.find_entities)
    if journal.is_folder:
        outcomes = reject_collisions(outcomes, journal.output)
    return split_chunks(outcomes, job.settings.chunk)


def _require_usable_entities(job: Job, first: list[Document], extractor: "Extractor") -> None:
    """Fails early if no entity has a type that the model knows. It reads only until one turns up."""
    unknown: Counter[str] = Counter()
    entities = sum(len(document.entities) for document in first)
    if not entities or extractor.count_unusable(first).entities.total() < entities:
        return
    for document in (outcome for outcome in job.read() if isinstance(outcome, Document)):
        unusable = extractor.count_unusable([document]).entities
        if unusable.total() < len(document.entities) or (document.raw and extractor.tagger):
            return
        unknown += unusable
    raise BioeventError(
        f"{job.source}: its entities are {describe_counts(unknown)}, but the model knows only "
        f"{', '.join(extractor.entity_types)}; {HOW_TO_MAP}, or set find_entities=true"
    )


def _what_decides_the_output(job: Job) -> dict[str, Any]:
    names = ("parser", "threshold", "entity_types", "same_types", "find_entities", "chunk")
    settings = asdict(job.settings)
    layout = {"folder_format": job.format, "set of columns": CSV_HEADER if job.format == "csv" else None}
    return {"checkpoint": job.model} | layout | {name: settings[name] for name in names}


def _skip_written_chunks(chunks: Iterator[Chunk], job: Job, journal: Journal) -> tuple[Summary, set[int]]:
    """Reads past what an earlier run wrote, which must have been these very documents.

    Also returns the numbers of the chunks that have lost a file since.
    """
    state = journal.state
    summary, digest = Summary(unusable=Unusable(Counter(state.unknown_types), state.raw)), ""
    incomplete = set()
    if state.chunks:
        written = progress_bar("Resuming", "chunks", islice(chunks, state.chunks), total=state.chunks)
        for number, chunk in enumerate(written):
            summary.count(chunk)
            digest = chunk.digest
            if job.format == "standoff" or job.format == "brat":
                names = (name for d in chunk.documents for name in file_names(d.id, job.format))
                if not all((journal.output / name).exists() for name in names):
                    incomplete.add(number)
        if digest != state.input_digest:
            raise journal.refusal("it was begun with another input")
        journal.catch_up()
        log.info("Going on after %d documents", summary.documents)
    return summary, incomplete - {state.chunks - 1}  # The journal held the last one's files.


def _write_again(numbers: Collection[int], job: Job, journal: Journal, extractor: "Extractor") -> None:
    """Whole chunks are predicted again, since a document's scores depend on its batch."""
    if numbers:
        log.warning("Files have gone from %s since the run stopped, and are written again", journal.output)
        chunks = islice(_read_chunks(job, journal), max(numbers) + 1)
        wanted = (chunk for number, chunk in enumerate(chunks) if number in numbers)
        for chunk in progress_bar("Writing again", "chunks", wanted, total=len(numbers)):
            journal.restore(job.run(extractor, chunk.documents).files)
