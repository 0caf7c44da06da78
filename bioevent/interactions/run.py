"""A whole run of `interactions`."""

import logging
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.errors import BioeventError, InputError
from bioevent.formats.inputs import iter_with_answers
from bioevent.identifiers.lexicon import Lexicon, load_lexicon
from bioevent.interactions.folder import DRAFTS, FILES, write_folder
from bioevent.interactions.mapping import Mapping, load_mapping
from bioevent.interactions.statements import Statement, iter_statements
from bioevent.limits import CHUNK_RECORDS
from bioevent.mining.journal import UNFINISHED
from bioevent.mining.run import mine
from bioevent.model.entity_types import describe_counts
from bioevent.progress import progress_bar
from bioevent.settings import InteractionsSettings
from bioevent.storage import (
    LOCK_FILE,
    file_suffix,
    require_existing,
    require_outside,
    require_unused,
    sole_writer,
)

log = logging.getLogger(__name__)

# What the model found, as `predict` writes it.
DOCUMENTS = "documents.jsonl"


@dataclass
class Summary:
    documents: int = 0
    skipped: int = 0
    statements: int = 0
    edges: int = 0
    # Events and relations.
    annotations: int = 0
    # The types of events, relations and their entities that the mapping does not name.
    unmapped: Counter[str] = field(default_factory=Counter)


def find_interactions(settings: InteractionsSettings) -> Summary:
    """Mines the input, or reads its annotations, and writes the output folder."""
    assert settings.input
    source, output = Path(settings.input), Path(settings.output)
    require_existing(source)
    if suffix := file_suffix(settings.output):
        raise BioeventError(f"output= is a folder for {', '.join(FILES)}; leave out the {suffix}")
    _require_new_or_unfinished(output, is_mining=bool(settings.checkpoint))
    require_outside(output, source)
    # Before the hours of mining, as either may fail.
    mapping = load_mapping(settings.mapping)
    lexicon = load_lexicon() if settings.identify else None
    for type, known in (settings.entity_types or {}).items():
        mapping.entities[type] = mapping.entities[type] or mapping.entities[known]
    summary = Summary()

    def write(documents: Iterable[Document]) -> None:
        statements = _statements(documents, settings, mapping, lexicon, summary)
        summary.statements, summary.edges = write_folder(output, source.name, statements, lexicon)

    def skip(error: InputError) -> None:
        summary.skipped += 1
        if not summary.documents and summary.skipped >= CHUNK_RECORDS:  # The fault is the whole input's.
            raise error
        log.warning("skipped %s", error.problems[0])

    def write_mined() -> None:
        write(map(_without_given_relations, iter_with_answers(output / DOCUMENTS)))

    with sole_writer(output):
        for drafts in output.glob(f"{DRAFTS}*/"):  # Of a killed run.
            shutil.rmtree(drafts)
        if settings.checkpoint:
            # The threshold is for statements, whose confidence may exceed that of each of their parts.
            mining = replace(settings, output=str(output / DOCUMENTS), threshold=0.0)
            summary.skipped = mine(mining, finish=write_mined).skipped
        else:
            write(iter_with_answers(source, settings.corpus.given, settings.corpus.pattern, on_error=skip))
    if summary.unmapped:
        level = logging.INFO if summary.statements else logging.WARNING
        log.log(
            level,
            "These types give no statements, unless mapping= says what they mean: %s",
            describe_counts(summary.unmapped),
        )
    return summary


def _statements(
    documents: Iterable[Document],
    settings: InteractionsSettings,
    mapping: Mapping,
    lexicon: Lexicon | None,
    summary: Summary,
) -> Iterator[list[Statement]]:
    def counted() -> Iterator[Document]:
        for document in progress_bar("Reading interactions", "documents", documents):
            summary.documents += 1
            summary.annotations += len(document.events) + len(document.relations)
            summary.unmapped.update(mapping.unmapped_types(document))
            yield document

    yield from iter_statements(counted(), mapping, lexicon, settings.threshold)
    if summary.skipped and not summary.documents:
        raise BioeventError(f"no record of {settings.input} can be read; see above")
    if not summary.annotations and not settings.checkpoint:
        raise BioeventError(f"{settings.input} has no events or relations; give checkpoint= to find them")


def _without_given_relations(document: Document) -> Document:
    """`predict` passes on some of the input's relations, which would pass for the model's."""
    given = {relation.id for relation in document.relations.values() if relation.given}
    if not given:
        return document
    return replace(document, annotations=tuple(a for a in document.annotations if a.id not in given))


def _require_new_or_unfinished(output: Path, is_mining: bool) -> None:
    if is_mining and (output / f"{DOCUMENTS}{UNFINISHED}").is_dir():
        return
    if not output.is_dir() or any(not path.name.startswith((DRAFTS, LOCK_FILE)) for path in output.iterdir()):
        require_unused(output)
