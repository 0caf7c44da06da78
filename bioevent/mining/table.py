"""A document's answers as flat rows, for pandas and for CSV. docs/mining.md describes the columns."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import NamedTuple

from bioevent.annotation.document import Document, Event, Mention, Normalization, Relation, Span
from bioevent.formats.common.arguments import as_documents
from bioevent.formats.spreadsheet import csv_header, shortened
from bioevent.text.prose import plain_name
from bioevent.text.tokens import sentence_spans, with_whole_sentences


class Row(NamedTuple):
    document_id: str
    kind: str
    id: str
    type: str
    trigger: str
    arguments: str
    negation: bool
    speculation: bool
    attributes: str
    confidence: float | None
    sentence: str
    identifiers: str
    start: int
    end: int
    argument_offsets: str
    sentence_start: int
    sentence_end: int
    theme: str
    cause: str
    site: str


CSV_HEADER = csv_header(Row._fields)


def table_rows(documents: Document | Iterable[Document], entities: bool = False) -> list[Row]:
    """A row for each event and relation that is not given, and for each mention with such an attribute.

    With `entities`, every entity has a row too. `pandas.DataFrame` takes the result as it is.
    """
    return [
        row
        for document in as_documents(documents, "documents", unique=False)
        for row in _Rows(document).all(entities)
    ]


def _fillers(items: Iterable[Mention | Event | Relation], role: str) -> list[Mention | Event]:
    """What has this role in any of them. Theme2 is a Theme too."""
    return [
        argument.filler
        for item in items
        if not isinstance(item, Mention)
        for link, argument in zip(item.links, item.arguments, strict=True)
        if link.role == role
    ]


def _under(items: Iterable[Mention | Event | Relation]) -> list[Mention | Event | Relation]:
    """They, and their themes at any depth."""
    found = list(items)
    seen = {item.id for item in found}
    for item in found:
        for theme in _fillers([item], "Theme"):
            if theme.id not in seen:
                seen.add(theme.id)
                found.append(theme)
    return found


def _names(items: Iterable[Mention | Event | Relation]) -> str:
    return "; ".join(dict.fromkeys(plain_name(item) for item in items if isinstance(item, Mention)))


class _Rows:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.references: dict[str, list[str]] = defaultdict(list)
        for link in document.select(Normalization):
            self.references[link.target].append(link.reference)
        self.in_words = self._describer(document.quote)
        self.in_offsets = self._describer(lambda m: ",".join(f"{start}-{end}" for start, end in m.spans))

    def all(self, entities: bool) -> Iterable[Row]:
        for item in self.document.annotations:
            if isinstance(item, Event | Relation) and not item.given:
                yield self._row(item)
            elif isinstance(item, Mention):
                has_answer = any(not attribute.given for attribute in item.attributes)
                if has_answer or (entities and item.given):
                    yield self._row(item)

    def _row(self, item: Mention | Event | Relation) -> Row:
        mentions = self._mentions(item)
        extent = Span(min(m.start for m in mentions), max(m.end for m in mentions))
        anchor = None if isinstance(item, Relation) else mentions[0]
        evidence = with_whole_sentences(extent, self._sentences)
        labels = list(map(str, item.attributes))
        linked = ((m, reference) for m in mentions for reference in self.references[m.id])
        return Row(
            document_id=self.document.id,
            kind="entity" if isinstance(item, Mention) else type(item).__name__.lower(),
            id=item.id,
            type=item.type,
            trigger=anchor.text if anchor else "",
            arguments="" if isinstance(item, Mention) else self.in_words(item),
            negation="Negation" in labels,
            speculation="Speculation" in labels,
            attributes="; ".join(label for label in labels if label not in ("Negation", "Speculation")),
            confidence=item.confidence,
            sentence=self.document.text[evidence.start : evidence.end],
            identifiers="; ".join(dict.fromkeys(f"{m.text}={to}" for m, to in linked)),
            start=(anchor or extent).start,
            end=(anchor or extent).end,
            argument_offsets="" if isinstance(item, Mention) else self.in_offsets(item),
            sentence_start=evidence.start,
            sentence_end=evidence.end,
            theme=_names(_under(_fillers([item], "Theme"))),
            cause=_names(_under(_fillers([item], "Cause"))),
            site=_names(_fillers(_under([item]), "Site")),
        )

    def _describer(self, name: Callable[[Mention], str]) -> Callable[[Event | Relation], str]:
        """Writes arguments as in `Theme=Binding[Negation](Theme=CD40); Cause=TRAF2`."""

        def filler(item: Mention | Event) -> str:
            if isinstance(item, Mention):
                return name(item)
            return (
                f"{item.type}{''.join(f'[{attribute}]' for attribute in item.attributes)}({arguments(item)})"
            )

        @cache
        def arguments(item: Event | Relation) -> str:
            return shortened("; ".join(f"{role}={filler(argument)}" for role, argument in item.arguments))

        return arguments

    def _mentions(self, item: Mention | Event | Relation) -> list[Mention]:
        """All that it is made of, at any depth, starting with its trigger."""
        mentions: dict[str, Mention] = {}
        parts, seen = [item], set()
        for part in parts:
            if isinstance(part, Mention):
                mentions[part.id] = part
            elif part.id not in seen:
                seen.add(part.id)
                parts += [part.trigger] if isinstance(part, Event) else []
                parts += [argument.filler for argument in part.arguments]
        return list(mentions.values())

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentence_spans(self.document)
