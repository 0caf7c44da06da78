"""`python -m bioevent.view`: draw documents, or a system's errors, in one HTML file."""

from collections.abc import Sequence
from pathlib import Path

from bioevent import limits
from bioevent.annotation.document import Document
from bioevent.commands.launch import launch
from bioevent.errors import BioeventError
from bioevent.formats.common.files import create_files
from bioevent.formats.folder import read_answers
from bioevent.formats.inputs import iter_with_answers
from bioevent.pages.comparison import Side, compare
from bioevent.pages.viewer import fill_page, viewer_page
from bioevent.scoring.scorer import Scorer
from bioevent.settings import ViewSettings
from bioevent.storage import require_unused


def main(settings: ViewSettings) -> None:
    scorer = Scorer(settings.rules, settings.task, settings.match)
    corpus, output = settings.corpus, Path(settings.output)
    if output.suffix.lower() not in (".html", ".htm"):
        raise BioeventError(f"a browser would not open {output}; give output= a name that ends in .html")
    require_unused(output)
    source = Path(settings.input) if settings.input else corpus.folder("devel")
    if source is None:
        raise BioeventError("nothing to draw; give input=DIR, or a named corpus such as corpus=ge11")

    stream = iter_with_answers(
        source, corpus.given, corpus.pattern, gold=bool(settings.predictions), keep_empty=corpus.keep_empty
    )
    documents = _whole(source, *fill_page(stream))
    if not documents:
        raise BioeventError(f"{source} holds no documents; give input= a folder or file that does")
    sides: Sequence[Sequence[Side]] = [[Side(document, {})] for document in documents]
    subtitle = "Click a box or an arc for its details"
    if settings.predictions:
        answers = read_answers(settings.predictions, documents, corpus.given)
        _whole(source, *fill_page(documents, answers))
        report = scorer.score(documents, answers)
        sides = [compare(gold, answers.get(gold.id), scorer, report) for gold in documents]
        scores = ", ".join(f"{kind} {counts.f1:.2f}" for kind, counts in report.headlines.items())
        subtitle = f"Against {settings.predictions}. F1: {scores} ({report.setting})"
    title = settings.input or corpus.devel or f"{corpus.name} devel"
    create_files({output: viewer_page(title, subtitle, sides)})
    print(f"Open {output} in a browser.")


def _whole(source: Path, documents: list[Document], is_whole: bool) -> list[Document]:
    if not is_whole:
        raise BioeventError(
            f"{source} is too large for one page, which holds {limits.MAX_PAGE_CHARACTERS:,} characters and "
            f"{limits.MAX_PAGE_ANNOTATIONS:,} annotations: only the first {len(documents):,} documents fit; "
            "give part of it, or choose from a folder with corpus.pattern=GLOB"
        )
    return documents


if __name__ == "__main__":
    launch("view", main)
