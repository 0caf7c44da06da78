"""Streams the elements of an XML file that may be too large to hold."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import open_bytes


def root_tag(path: Path) -> str:
    return str(next(_parse(path, events=["start"])).tag)


def iter_elements(path: Path, *tags: str) -> Iterator[etree._Element]:
    """The elements with these tags. Each is freed when the next is asked for."""
    for element in _parse(path, tag=tags, remove_comments=True, remove_pis=True):
        yield element
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]


def element_text(element: etree._Element | None) -> str:
    """Without the tags of inline markup. A reference to an entity of the DTD stays as it was written."""
    return "" if element is None else "".join(map(str, element.itertext()))


def _parse(path: Path, **options: Any) -> Iterator[etree._Element]:
    try:
        with open_bytes(path) as file:
            # A file can neither make the parser open another file or address, nor expand into gigabytes.
            events = etree.iterparse(file, resolve_entities=False, load_dtd=False, no_network=True, **options)
            yield from (element for _, element in events)
    except etree.XMLSyntaxError as error:
        cause = f"not well-formed XML from here on ({error.msg})"
        raise InputError(Problem(path, error.lineno or None, cause, "fetch or export it again")) from error
