"""Streams the elements of an XML file that may be too large to hold."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from html.entities import html5
from pathlib import Path
from typing import Any

from lxml import etree

from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import MAX_RECORD_PARTS, MAX_TEXT_BYTES, too_large
from bioevent.formats.common.sources import START_BYTES, RecordLimiter, Source
from bioevent.limits import MAX_DOCUMENT_CHARACTERS

FORMULA = "{http://www.w3.org/1998/Math/MathML}math"
# Only whitespace that lays out the XML: a thin or no-break space belongs to the text.
_LAYOUT = re.compile(r"[ \t\r\n]+")
_NUMBERS = re.compile(r"[0-9][0-9,–-]*")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DECLARATION = re.compile(r"<\?xml|<!DOCTYPE|<!--.*?-->\s*<", re.IGNORECASE | re.DOTALL)
_FIRST_TAG = re.compile(r"<([A-Za-z_][\w:.-]*)(?:\s+[\w:.-]+\s*=[^<>]*)?\s*/?>\s*(<|\Z)?")
# Abstracts from the web have such tags in their prose.
_PROSE_TAG = re.compile(r"(jats:)?([abipu]|br|em|strong|su[bp]|span|font|h\d|italic|bold|sc)", re.IGNORECASE)


def is_markup(source: Source) -> bool:
    """Whether the file is XML or HTML, and not prose that starts with `<i>` or `<Background>`."""
    start = source.start.strip()
    if not (tag := _FIRST_TAG.match(start)):
        return bool(_DECLARATION.match(start))
    return not _PROSE_TAG.fullmatch(tag[1]) and (tag[2] is not None or start.endswith(f"</{tag[1]}>"))


def root_tag(source: Source) -> str:
    """Empty if the file is not markup. Raises if it is not well-formed as far as its root."""
    if not is_markup(source):
        return ""
    start = source.start_bytes
    blocks = (start[place : place + 512] for place in range(0, len(start), 512))  # To stop soon.
    return str(next(_parse(blocks, source.path, events=["start"])).tag)


def iter_elements(source: Source, *tags: str) -> Iterator[etree._Element]:
    """The elements with these tags. Each is freed when the next is asked for."""
    stream = RecordLimiter(source, b"<=&", MAX_RECORD_PARTS)
    blocks = iter(partial(stream.read, START_BYTES // 2), b"")
    for element in _parse(blocks, source.path, tag=tags, remove_comments=True, remove_pis=True):
        if stream.size > MAX_DOCUMENT_CHARACTERS and element.xpath("string-length()") > MAX_TEXT_BYTES:
            raise too_large(source.path, element.sourceline, ends_file=True)
        stream.start_record()
        yield element
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]


def element_text(element: etree._Element | None) -> str:
    """Without the tags of inline markup. A reference to an entity of the DTD stays as it was written."""
    if element is None:
        return ""
    return "".join(map(str, element.itertext())) if len(element) else element.text or ""


def entity_text(entity: etree._Entity) -> str:
    """The character that a standard name such as `&alpha;` stands for, since no DTD is loaded."""
    return html5.get(f"{entity.name};", str(entity.text))


def formula_text(formula: etree._Element) -> str:
    """The symbols of a MathML formula, without the copy in TeX that it may hold."""
    etree.strip_elements(formula, "{*}annotation", "{*}annotation-xml")
    return _LAYOUT.sub("", element_text(formula))


def raise_superscripts(element: etree._Element) -> None:
    """Writes a superscript number after a digit as such, or "CD40" with the citation 12 would be "CD4012"."""
    for raised in element.iter("sup"):
        before = raised.getparent().text if raised.getprevious() is None else raised.getprevious().tail
        if not len(raised) and (before or "")[-1:].isdigit() and _NUMBERS.fullmatch(raised.text or ""):
            raised.text = raised.text.translate(_RAISED)


def one_line(text: str) -> str:
    if "  " in text or "\n" in text or "\t" in text or "\r" in text:  # Far quicker than the search.
        text = _LAYOUT.sub(" ", text)
    return text.strip(" ")


def _parse(blocks: Iterable[bytes], path: Path, **options: Any) -> Iterator[etree._Element]:
    # A file can neither make the parser open another file or address, nor expand into gigabytes.
    parser = etree.XMLPullParser(resolve_entities=False, load_dtd=False, no_network=True, **options)
    try:
        for block in blocks:
            parser.feed(block)
            yield from (element for _, element in parser.read_events())
        parser.close()
    except etree.XMLSyntaxError as error:
        # Records that end in the fault's block. The parser closes an open one too, so the last is not safe.
        yield from [element for _, element in parser.read_events()][:-1]
        if "XML_PARSE_HUGE" in error.msg or "huge text" in error.msg:
            raise too_large(path, error.lineno or None, ends_file=True) from error
        is_joined = re.match("XML declaration allowed|Extra content", error.msg)
        remedy = "start each download in a file of its own" if is_joined else "fetch or export it again"
        cause = f"not well-formed XML from here on ({error.msg})"
        raise InputError(Problem(path, error.lineno or None, cause, remedy)) from error
    yield from (element for _, element in parser.read_events())
