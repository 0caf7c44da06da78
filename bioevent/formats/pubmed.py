"""PubMed XML, as in the baseline files and E-utilities' answers."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from bioevent.errors import InputError, Problem
from bioevent.formats.common.records import Outcome, Record, build_document
from bioevent.formats.common.xml import element_text, iter_elements, root_tag

_FORMULA = "{http://www.w3.org/1998/Math/MathML}math"
# Only whitespace that lays out the XML: a thin or no-break space belongs to the text.
_LAYOUT = re.compile(r"[ \t\r\n]+")


def is_pubmed(path: Path) -> bool:
    return root_tag(path) in ("PubmedArticleSet", "PubmedArticle")


def read_pubmed(path: Path) -> Iterator[Record]:
    """The text is the title and each section of the abstract, a line each."""
    for record in iter_elements(path, "PubmedArticle", "PubmedBookArticle"):
        yield record.sourceline, _document(record, path, record.sourceline)


def _document(record: etree._Element, path: Path, line: int | None) -> Outcome:
    # Deeper down are the PMIDs of comments and references.
    pmid = record.find("*/PMID")
    if pmid is None or not (id := _text(pmid)):
        return InputError(Problem(path, line, "the record has no PMID", "fetch it again"))
    if (version := pmid.get("Version", "1")) != "1":
        id = f"{id}.{version}"
    article = record.find("MedlineCitation/Article")
    if article is None:
        article = record[0]  # A book or a chapter.
    titles = (_text(article.find(name)) for name in ("ArticleTitle", "VernacularTitle", "Book/BookTitle"))
    lines = [next(filter(None, titles), ""), *map(_section, article.iterfind("Abstract/AbstractText"))]
    return build_document(id, "\n".join(filter(None, lines)), (), path, line)


def _section(element: etree._Element) -> str:
    label, text = element.get("Label", "").strip(), _text(element)
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text


def _text(element: etree._Element | None) -> str:
    for formula in [] if element is None else list(element.iter(_FORMULA)):
        symbols = _LAYOUT.sub("", element_text(formula))
        formula.clear(keep_tail=True)
        formula.text = symbols
    return _LAYOUT.sub(" ", element_text(element)).strip(" ")
