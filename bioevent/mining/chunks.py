"""The input in chunks, each of which is predicted and written as one.

A sentence's scores differ in the last bits with its batch. Chunks depend on the input alone, so a run that
was resumed or spread over workers makes the same batches, and the same output, as any other.
"""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bioevent.annotation.chunks import in_chunks
from bioevent.annotation.document import Document
from bioevent.errors import InputError
from bioevent.formats.common.records import Outcome


@dataclass
class Chunk:
    """`digest` stands for the documents of this chunk and of all before it."""

    documents: list[Document] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    digest: str = ""


def split_chunks(outcomes: Iterable[Outcome], characters: int) -> Iterator[Chunk]:
    digest = hashlib.sha256()
    # An error is copied, since its traceback would keep the whole record alive.
    for records in in_chunks(
        (InputError(*o.problems) if isinstance(o, InputError) else o for o in outcomes), characters
    ):
        documents = [record for record in records if isinstance(record, Document)]
        digest.update("".join(repr((d.id, d.text, d.annotations, d.raw)) for d in documents).encode())
        yield Chunk(
            documents, [record for record in records if isinstance(record, InputError)], digest.hexdigest()
        )
