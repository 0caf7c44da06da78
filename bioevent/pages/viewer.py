"""The page that draws documents, alone or beside a system's answers. Its scripts are in `assets/`."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from bioevent import limits
from bioevent.analysis.errors import CAUSES
from bioevent.annotation.document import Document
from bioevent.pages.comparison import Side
from bioevent.pages.marks import marks, sentences
from bioevent.pages.page import asset, page

SCRIPTS = ("corpus.js", "layout.js", "drawing.js", "viewer.js")


def fill_page(
    documents: Iterable[Document], answers: Mapping[str, Document] | None = None
) -> tuple[list[Document], bool]:
    """The first documents that fit on a page, and whether that is all of them. It reads no further."""
    taken: list[Document] = []
    characters = annotations = 0
    for document in documents:
        answer = (answers or {}).get(document.id)
        characters += len(document.text)
        annotations += len(document.annotations) + (len(answer.annotations) if answer else 0)
        if characters > limits.MAX_PAGE_CHARACTERS or annotations > limits.MAX_PAGE_ANNOTATIONS:
            return taken, False
        taken.append(document)
    return taken, True


def viewer_page(
    title: str,
    subtitle: str,
    documents: Iterable[Sequence[Side]],
    framed: bool = False,
    navigation: str = "",
    side_names: Sequence[str] = ("Gold", "Predicted"),
) -> str:
    """Each document has one side, or the two of `compare`."""
    records = [
        {
            "id": sides[0].document.id,
            "sentences": sentences(*(side.document for side in sides)),
            "sides": [marks(*side) for side in sides],
        }
        for sides in documents
    ]
    data = {"documents": records, "errors": CAUSES, "sideNames": side_names}
    return page(title, subtitle, asset("viewer.html"), "viewer.css", SCRIPTS, data, framed, navigation)


def notebook_frame(document: Document) -> str:
    """In a frame of its own, no style or script can clash with the notebook's or another document's."""
    contents = viewer_page(document.id, "", [[Side(document, {})]], framed=True)
    style = "width:100%;height:320px;max-height:1000px;border:0"
    # A notebook that is not trusted drops the frame, and may keep the text inside it.
    return (
        f'<iframe title="{escape(document.id)}" style="{style}" srcdoc="{escape(contents)}">'
        f"{escape(document.text[:2000])}</iframe>"
    )
