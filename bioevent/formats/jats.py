"""JATS, the XML of PubMed Central's full texts: one article, or a `pmc-articleset`."""

import re
from collections.abc import Iterator

from lxml import etree

from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import too_large
from bioevent.formats.common.records import Outcome, Record, build_document, join_lines
from bioevent.formats.common.sources import Source
from bioevent.formats.common.xml import (
    FORMULA,
    element_text,
    entity_text,
    formula_text,
    iter_elements,
    one_line,
    raise_superscripts,
)

ROOTS = ("article", "pmc-articleset")

_PARTS = etree.XPath(
    "front/article-meta/title-group/*[self::article-title or self::subtitle] | front/article-meta/abstract"
    " | front/article-meta/trans-abstract[lang('en')] | body | back//caption | floats-group | floats-wrap"
)
# Each starts and ends a line.
_BLOCKS = {"p", "title", "sec", "list-item", "def-item", "disp-quote", "caption", "verse-line"}
# These may stand in the middle of a sentence, so their text is put after their paragraph.
_FLOATS = {
    "fig",
    "fig-group",
    "table-wrap",
    "table-wrap-group",
    "supplementary-material",
    "boxed-text",
    "media",
}
_LEFT_OUT = {
    *("ref-list", "element-citation", "mixed-citation", "citation", "nlm-citation"),
    *("table", "array", "table-wrap-foot", "disp-formula", "tex-math", "code"),
    *("label", "fn", "fn-group", "ack", "object-id", "alt-text", "long-desc", "permissions", "attrib"),
    *("kwd-group", "sec-meta"),
}
_MAX_ELEMENTS = 300_000

# XML cannot hold these two characters, so they can stand for a citation mark and for the end of a line.
_MARK, _END = "\x01", "\x02"
_MARKS = rf"{_MARK}(?:[\s,;–—−-]*{_MARK})*"
_CITATIONS = [
    (re.compile(rf"[\[(]\s?{_MARKS}\s?[\])]"), _MARK),  # With brackets that hold nothing else.
    (re.compile(_MARKS), _MARK),
    (re.compile(rf"[,;]\s?{_MARK}(?=[\])])|(?<=[\[(]){_MARK}[,;]\s?"), ""),  # As in "(Fig. 1; Lee, 2001)".
    (re.compile(rf"(?<=[\w.,;]){_MARK}(?=\w)"), " "),
    (re.compile(rf"\s?{_MARK}(?!\w)|{_MARK}"), ""),
]


def read_jats(source: Source) -> Iterator[Record]:
    """The text is the title, the abstracts, the body and the captions, with a line for each paragraph."""
    for article in iter_elements(source, "article"):
        yield article.sourceline, _document(article, source, article.sourceline)


def _document(article: etree._Element, source: Source, line: int) -> Outcome:
    if article.find("front") is None:
        cause = "the <article> is not JATS, as it has no <front>"
        return InputError(Problem(source.path, line, cause, "fetch the article from PubMed Central"))
    references = {reference.get("id") for reference in article.iter("ref")}
    # Table cells are never read, however many they are.
    etree.strip_elements(article, *_LEFT_OUT, with_tail=False)
    if article.xpath("count(descendant::*)") > _MAX_ELEMENTS:
        return too_large(source.path, line)
    raise_superscripts(article)
    pieces: list[str] = []
    for part in _PARTS(article):
        _collect_block(part, references, pieces)
    text = join_lines(*map(_without_citations, "".join(pieces).split(_END)))
    name = source.name if article.getparent() is None else f"{source.name}-{line}"
    return build_document(_id(article) or name, text, (), source.path, line)


def _id(article: etree._Element) -> str:
    ids = {
        element.get("pub-id-type"): element_text(element).strip()
        for element in article.iterfind("front/article-meta/article-id")
    }
    pmc = ids.get("pmc") or ids.get("pmcid")
    return ids.get("pmid") or (f"PMC{pmc.removeprefix('PMC')}" if pmc else ids.get("doi", ""))


def _collect_block(block: etree._Element, references: set[str], pieces: list[str]) -> None:
    floats: list[etree._Element] = []
    pieces.append(_END)
    _collect(block, references, pieces, floats if block.tag == "p" else None)
    pieces.append(_END)
    for element in floats:
        _collect_block(element, references, pieces)


def _collect(
    element: etree._Element, references: set[str], pieces: list[str], floats: list[etree._Element] | None
) -> None:
    """Adds the element's text to `pieces`. Inside a paragraph, its figures and tables go to `floats`."""
    pieces.append(element.text or "")
    for child in element:
        tag = child.tag
        if tag is etree.Entity:
            pieces.append(entity_text(child))
        elif tag in ("xref", "sup") and _is_citation(child, references):
            pieces.append(_MARK)
        elif tag in _FLOATS and floats is not None:
            floats.append(child)
        elif tag in _BLOCKS or tag in _FLOATS:
            _collect_block(child, references, pieces)
        elif tag == FORMULA:
            pieces.append(formula_text(child))
        elif tag == "break":
            pieces.append(" ")
        else:
            _collect(child, references, pieces, floats)
        pieces.append(child.tail or "")


def _is_citation(element: etree._Element, references: set[str]) -> bool:
    """A link to a reference or a footnote, or a superscript with nothing else but numbers: `1,3-5`."""
    if element.tag == "sup":
        has_link = any(_is_citation(link, references) for link in element.iter("xref"))
        return has_link and not re.search(r"[^\d\s,;–—−()\[\]-]", element_text(element))
    return element.get("ref-type") in ("bibr", "fn", "table-fn") or element.get("rid", "") in references


def _without_citations(paragraph: str) -> str:
    paragraph = one_line(paragraph)
    for pattern, replacement in _CITATIONS:
        if _MARK in paragraph:
            paragraph = pattern.sub(replacement, paragraph)
    return one_line(paragraph)
