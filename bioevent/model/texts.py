"""Checks what a caller gives an extractor, and makes documents of it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from operator import index
from os import PathLike

from bioevent.annotation.document import Document, Mention, Span
from bioevent.errors import BioeventError
from bioevent.limits import MAX_DOCUMENT_CHARACTERS

Text = str | Document
Entities = Iterable[tuple[int, int, str]]


def as_documents(texts: Text | Iterable[Text], entities: Entities | None = None) -> Iterator[Document]:
    """Strings are numbered from 1."""
    # A dictionary or a data frame would be read as its keys.
    is_one = (
        isinstance(texts, Text | bytes | Mapping)
        or hasattr(texts, "columns")
        or not isinstance(texts, Iterable)
    )
    if entities is not None and not is_one:
        raise TypeError("entities= goes with one text; call the extractor once for each")
    for number, text in enumerate([texts] if is_one else texts, 1):  # type: ignore[arg-type]
        if not isinstance(text, Text):
            remedy = (
                "give bioevent.read(path)"
                if isinstance(text, PathLike)
                else "give a string, or a list of them"
            )
            raise TypeError(f"text {number} is a {type(text).__name__}, not a string or a Document; {remedy}")
        document = Document(str(number), text, raw=True) if isinstance(text, str) else text
        if not document.annotations and not document.source:  # Made by hand, to give a text an id.
            document = replace(document, raw=True)
        if len(document.text) > MAX_DOCUMENT_CHARACTERS:
            raise BioeventError(f"text {number} has over {MAX_DOCUMENT_CHARACTERS:,} characters; split it")
        if entities is not None:
            mentions = (_mention(i, entity, document.text) for i, entity in enumerate(entities, 1))
            document = replace(document, annotations=tuple(mentions), raw=False)
        yield document


def _mention(number: int, entity: tuple[int, int, str], text: str) -> Mention:
    try:
        start, end, name = entity
        span, (word,) = Span(index(start), index(end)), name.split()
    except (TypeError, ValueError, AttributeError):
        raise TypeError(f"entity {number} is {entity!r}; write it like (0, 5, 'Protein')") from None
    if not 0 <= span.start < span.end <= len(text):
        raise BioeventError(
            f"entity {number} spans {start} to {end}, which is not within the text's {len(text)} characters"
        )
    return Mention(f"T{number}", word, (span,), given=True)
