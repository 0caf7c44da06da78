"""A document's answers as flat rows, for pandas and for CSV. docs/mining.md describes the columns."""

import csv
import io
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from bioevent.annotation.document import Document, Event, Mention, Normalization, Relation, Span
from bioevent.formats.common.files import BYTE_ORDER_MARK
from bioevent.text.prose import plain_name
from bioevent.text.tokens import sentence_spans

# Excel holds 32,767, and events that share inner events can double in length with each level.
MAX_CELL_CHARACTERS = 32_000

_MONTH = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
_NOT_TEXT = re.compile(
    rf"""(?!0$|[1-9][0-9]{{0,10}}$)                    # A PMID comes back as it was written.
    (?: \s*[-=+@'＝＋－＠].*                           # a formula, or our own mark
      | [\s.($€£]*\d [-+\d\s.,:/%€)e]* ([ap]m?)?      # a number, date or time: 2310009E13, 1-2
      | (?=.*\d) [-\d\s.,/]* ({_MONTH}|nov(ember)?|dec(ember)?) [-\d\s.,/]*
      | true | false | \#.* | na | n/a | nan | null | none | <na> | inf(inity)?
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTROL = re.compile("[\x00-\x1f\x85\u2028\u2029]")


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


def csv_header(columns: Iterable[str]) -> str:
    """Without the byte-order mark, Excel reads UTF-8 as a local code page, which garbles Greek letters."""
    return f"{BYTE_ORDER_MARK}{','.join(columns)}\r\n"


CSV_HEADER = csv_header(Row._fields)


def table_rows(documents: Iterable[Document], entities: bool = False) -> list[Row]:
    """A row for each event and relation that is not given, and for each mention with such an attribute.

    With `entities`, every entity has a row too. `pandas.DataFrame` takes the result as it is.
    """
    return [row for document in documents for row in _Rows(document).all(entities)]


def format_rows(rows: Iterable[Iterable[object]]) -> str:
    """CSV lines, to follow a header."""
    lines = io.StringIO()
    csv.writer(lines).writerows([_cell(v) if isinstance(v, str) else v for v in row] for row in rows)
    return lines.getvalue()


@lru_cache(maxsize=1024)  # Ids, types and names recur from row to row.
def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from computing a cell, or from making a date of SEPT2."""
    text = _CONTROL.sub(" ", _shortened(text))
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_CELL_CHARACTERS else f"{text[: MAX_CELL_CHARACTERS - 1]}…"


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
        evidence = self._evidence(extent)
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
            return _shortened("; ".join(f"{role}={filler(argument)}" for role, argument in item.arguments))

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

    def _evidence(self, extent: Span) -> Span:
        """The sentence, or the sentences, that hold it."""
        first, last = (
            self._sentences[max(bisect_right(self._sentences, offset, key=lambda s: s.start) - 1, 0)]
            for offset in (extent.start, extent.end - 1)
        )
        return Span(min(first.start, extent.start), max(last.end, extent.end))

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentence_spans(self.document) or [Span(0, len(self.document.text))]
