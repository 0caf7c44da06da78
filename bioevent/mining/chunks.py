"""The input in chunks, each of which is predicted and written as one.

A sentence's scores differ in the last bits with its batch. Chunks depend on the input alone, so a run that
was resumed or spread over workers makes the same batches, and the same output, as any other.
"""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bioevent.annotation.document import Document
from bioevent.errors import InputError
from bioevent.formats.common.records import Outcome

# Bounds a chunk of empty or bad records.
MAX_CHUNK_RECORDS = 1000


@dataclass
class Chunk:
    """`digest` stands for the documents of this chunk and of all before it."""

    documents: list[Document] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    digest: str = ""


def split_chunks(outcomes: Iterable[Outcome], characters: int) -> Iterator[Chunk]:
    chunk, size, digest = Chunk(), 0, hashlib.sha256()
    for outcome in outcomes:
        if isinstance(outcome, InputError):
            # The traceback would keep the whole record alive.
            chunk.errors.append(InputError(*outcome.problems))
        else:
            chunk.documents.append(outcome)
            size += len(outcome.text)
            digest.update(repr((outcome.id, outcome.text, outcome.annotations, outcome.raw)).encode())
        chunk.digest = digest.hexdigest()
        if size >= characters or len(chunk.documents) + len(chunk.errors) >= MAX_CHUNK_RECORDS:
            yield chunk
            chunk, size = Chunk(), 0
    if chunk.documents or chunk.errors:
        yield chunk
