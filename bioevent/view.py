"""`python -m bioevent.view`: draw documents, or a system's errors, in one HTML file."""

from pathlib import Path

from bioevent import limits
from bioevent.annotation.document import Document
from bioevent.commands.launch import launch
from bioevent.commands.sources import choose_source, read_annotators, read_predictions
from bioevent.errors import BioeventError
from bioevent.formats.common.files import create_files
from bioevent.formats.inputs import iter_with_answers
from bioevent.pages.comparison import Side, compare
from bioevent.pages.viewer import fill_page, viewer_page
from bioevent.scoring.agreement import score_agreement
from bioevent.scoring.report import Report
from bioevent.scoring.scorer import Scorer
from bioevent.settings import ViewSettings
from bioevent.storage import require_unused


def main(settings: ViewSettings) -> None:
    scorer, output = Scorer(settings.rules, settings.task, settings.match), Path(settings.output)
    if output.suffix.lower() not in (".html", ".htm"):
        raise BioeventError(f"a browser would not open {output}; give output= a name that ends in .html")
    require_unused(output)
    create_files({output: (_annotators_page if settings.annotators else _documents_page)(settings, scorer)})
    print(f"Open {output} in a browser.")


def _documents_page(settings: ViewSettings, scorer: Scorer) -> str:
    if settings.input and settings.gold:
        raise BioeventError(
            "input= and gold= both name the documents; give gold= and predictions= to compare"
        )
    corpus, path = settings.corpus, settings.gold or settings.input
    key = "gold" if settings.gold or (settings.predictions and not path) else "input"
    source = choose_source(key, path, corpus, settings.split, "draw")
    stream = iter_with_answers(
        source, corpus.given, corpus.pattern, gold=bool(settings.predictions), keep_empty=corpus.keep_empty
    )
    documents = _require_one_page(source, *fill_page(stream))
    if not documents:
        raise BioeventError(f"{source} holds no documents; give {key}= a folder or file that does")
    title = (
        str(path or source)
        if path or corpus.name == "custom"
        else f"{corpus.name} {settings.split or 'devel'}"
    )
    if not settings.predictions:
        sides = [[Side(document, {})] for document in documents]
        return viewer_page(title, "Click a box or an arc for its details", sides)

    documents, answers, run = read_predictions(settings.predictions, documents, corpus)
    _require_one_page(source, *fill_page(documents, answers))
    report = scorer.score(documents, answers, run.event_types if run else None)
    pairs = [compare(gold, answers.get(gold.id), scorer, report) for gold in documents]
    caution = f". {run.overlap}" if run and run.overlap and run.overlap.scored else ""
    return viewer_page(title, f"Against {settings.predictions}. F1: {_scores(report)}{caution}", pairs)


def _annotators_page(settings: ViewSettings, scorer: Scorer) -> str:
    first, second = read_annotators(settings)
    names = [str(name) for name in settings.annotators]
    _require_one_page(Path(names[0]), *fill_page(first, {document.id: document for document in second}))
    report = score_agreement(scorer, first, second)
    subtitle = (
        f"First is {names[0]}, and second is {names[1]}. Missed is in {names[0]} alone, "
        f"and spurious in {names[1]} alone. Agreement, as F1: {_scores(report)}"
    )
    pairs = [compare(ours, theirs, scorer, report) for ours, theirs in zip(first, second, strict=True)]
    return viewer_page(" and ".join(names), subtitle, pairs, side_names=("First", "Second"))


def _scores(report: Report) -> str:
    scores = ", ".join(f"{kind} {counts.f1:.2f}" for kind, counts in report.headlines.items())
    return f"{scores} ({report.setting})"


def _require_one_page(source: Path, documents: list[Document], is_whole: bool) -> list[Document]:
    if not is_whole:
        raise BioeventError(
            f"{source} is too large for one page, which holds {limits.MAX_PAGE_CHARACTERS:,} characters and "
            f"{limits.MAX_PAGE_ANNOTATIONS:,} annotations: only the first {len(documents):,} documents fit; "
            "give part of it, or choose from a folder with corpus.pattern=GLOB"
        )
    return documents


if __name__ == "__main__":
    launch("view", main)
