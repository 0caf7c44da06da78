"""Cuts a stream of documents into the chunks that are predicted together."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from bioevent.annotation.document import Document
from bioevent.limits import CHUNK_CHARACTERS, CHUNK_RECORDS

Record = TypeVar("Record")


def in_chunks(records: Iterable[Record], characters: int = CHUNK_CHARACTERS) -> Iterator[list[Record]]:
    """A record is a document, or a reader's error."""
    chunk, size = [], 0
    for record in records:
        chunk.append(record)
        size += len(record.text) if isinstance(record, Document) else 0
        if size >= characters or len(chunk) >= CHUNK_RECORDS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
