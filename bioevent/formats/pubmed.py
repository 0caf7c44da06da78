"""PubMed XML, as in the baseline files, the update files and E-utilities' answers."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from bioevent.errors import InputError, Problem
from bioevent.formats.common.records import Outcome, Record, build_document, join_lines
from bioevent.formats.common.sources import Source
from bioevent.formats.common.xml import (
    FORMULA,
    element_text,
    formula_text,
    iter_elements,
    one_line,
    raise_superscripts,
)

ROOTS = ("PubmedArticleSet", "PubmedArticle", "PubmedBookArticleSet", "PubmedBookArticle")


def read_pubmed(source: Source) -> Iterator[Record]:
    """The text is the title and each section of the abstract, a line each."""
    for record in iter_elements(source, "PubmedArticle", "PubmedBookArticle"):
        yield record.sourceline, _document(record, source.path, record.sourceline)


def record_id(pmid: str, version: str) -> str:
    return pmid if version in ("", "1") else f"{pmid}.{version}"


def _document(record: etree._Element, path: Path, line: int | None) -> Outcome:
    # Deeper down are the PMIDs of comments and references.
    pmid = record.find("*/PMID")
    if pmid is None or not (number := _text(pmid)):
        return InputError(Problem(path, line, "the record has no PMID", "fetch it again"))
    citation = pmid.getparent()
    article = next(citation.iterchildren("Article"), citation)  # A book or a chapter has no Article.
    titles = (_text(article.find(name)) for name in ("ArticleTitle", "VernacularTitle", "Book/BookTitle"))
    english = (
        other for other in citation.iterchildren("OtherAbstract") if other.get("Language", "eng") == "eng"
    )
    abstracts = (
        join_lines(*map(_section, abstract.iterchildren("AbstractText")))
        for abstract in (*article.iterchildren("Abstract"), *english)
    )
    text = join_lines(next(filter(None, titles), ""), next(filter(None, abstracts), ""))
    return build_document(record_id(number, pmid.get("Version", "")), text, (), path, line)


def _section(element: etree._Element) -> str:
    label, text = element.get("Label", "").strip(), _text(element)
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text


def _text(element: etree._Element | None) -> str:
    if element is not None and len(element):
        for formula in list(element.iter(FORMULA)):
            symbols = formula_text(formula)
            formula.clear(keep_tail=True)
            formula.text = symbols
        raise_superscripts(element)
    return one_line(element_text(element))
