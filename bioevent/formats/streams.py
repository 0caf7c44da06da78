"""Files that may be gzipped and too large to hold, as bytes, lines or XML elements."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from lxml import etree

from bioevent.errors import InputError, Problem
from bioevent.formats.files import decode, unreadable
from bioevent.formats.offsets import BYTE_ORDER_MARK
from bioevent.formats.validation import too_large

# A file can neither make the parser open another file or address, nor blow up into gigabytes.
_SAFE_XML: dict[str, Any] = {"resolve_entities": False, "load_dtd": False, "no_network": True}


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """The content, past its byte-order mark."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
                file.seek(0)
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(Problem(path, None, "not a whole gzip file", "fetch it again")) from error
    except OSError as error:
        raise unreadable(path, error) from error


def iter_pieces(path: Path, size: int) -> Iterator[tuple[int, str | InputError]]:
    """Lines with their numbers and endings, cut where longer than `size`, or why one cannot be read."""
    number = 1
    # Bytes that are not UTF-8 are let through at first, so that they spoil their own line alone.
    with open_bytes(path) as data, io.TextIOWrapper(data, "utf-8", "surrogateescape") as file:
        for piece in iter(partial(file.readline, size), ""):
            try:
                yield number, decode(piece.encode("utf-8", "surrogateescape"), path, number)
            except InputError as error:
                yield number, error
            if piece.endswith("\n"):
                number += 1


def iter_lines(path: Path, limit: int) -> Iterator[tuple[int, str | InputError]]:
    """The lines that are not blank, without endings. One of more than `limit` characters is an error."""
    previous = 0
    for number, piece in iter_pieces(path, limit + 1):
        if number == previous:
            continue
        previous = number
        if isinstance(piece, InputError):
            yield number, piece
        elif len(line := piece.removesuffix("\n")) > limit:
            yield number, too_large(path, number)
        # Files that were joined have byte-order marks past the first line.
        elif (line := line.removeprefix(BYTE_ORDER_MARK)).strip():
            yield number, line


def root_tag(path: Path) -> str:
    with _parse_xml(path, events=["start"]) as events:
        return str(next(events)[1].tag)


def iter_elements(path: Path, *tags: str) -> Iterator[etree._Element]:
    """The records of an XML file. Each is forgotten when the next is asked for."""
    with _parse_xml(path, tag=tags, remove_comments=True, remove_pis=True) as events:
        for _, element in events:
            yield element
            element.clear()
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]


def element_text(element: etree._Element | None) -> str:
    """Without the tags of inline markup. A reference to an entity of the DTD stays as it was written."""
    return "" if element is None else "".join(map(str, element.itertext()))


@contextmanager
def _parse_xml(path: Path, **options: Any) -> Iterator[Any]:
    try:
        with open_bytes(path) as file:
            yield etree.iterparse(file, **options, **_SAFE_XML)
    except etree.XMLSyntaxError as error:
        cause = f"not well-formed XML from here on ({error.msg})"
        raise InputError(Problem(path, error.lineno or None, cause, "fetch or export it again")) from error
