"""`python -m bioevent.check`: validate a corpus, count it, and show its ceiling and its likely slips."""

from pathlib import Path

from bioevent.analysis.slip_list import describe_slips
from bioevent.analysis.slips import find_slips
from bioevent.annotation.document import Document
from bioevent.commands.launch import launch
from bioevent.commands.sources import require_source
from bioevent.errors import BioeventError, InputError, Problem
from bioevent.experiments.held_out import held_out_answers, read_cross_validation
from bioevent.formats.inputs import check_input
from bioevent.formats.standoff.listing import ANNOTATION_SUFFIXES
from bioevent.formats.standoff.rules import conf_problems
from bioevent.scoring.scorer import Scorer
from bioevent.settings import CheckSettings
from bioevent.text.parser import Parser

SPLITS = ("train", "devel", "test")


def main(settings: CheckSettings) -> None:
    from bioevent.analysis.ceiling import find_ceiling  # Only now, so that --help needs no networkx.
    from bioevent.analysis.overview import cautions, count_table, describe_relations
    from bioevent.annotation.schema import Schema

    corpus = settings.corpus
    run = read_cross_validation(Path(settings.predictions)) if settings.predictions else None
    splits: dict[str, list[Document]] = {}
    problems: list[Problem] = []
    not_allowed: list[Problem] = []
    for name, path in _paths(settings).items():
        splits[name], unreadable = check_input(path, corpus.given, corpus.pattern, corpus.keep_empty)
        problems += unreadable + _parse_problems(splits[name])
        not_allowed += conf_problems(path, splits[name])

    if not problems:
        corpus.check_given([document for documents in splits.values() for document in documents])
    pairs = held_out_answers(run, splits) if run and any(splits.values()) else []
    if any(splits.values()):
        train = splits.get("train") or [document for documents in splits.values() for document in documents]
        print(count_table(splits))
        schema, scorer = Schema.learn(train), Scorer(corpus.rules, corpus.task, "approximate")
        for name, documents in splits.items():
            if any(document.events for document in documents):
                ceiling = find_ceiling(documents, schema, scorer)
                print(f"\nCeiling of {name} ({ceiling.report.setting}): F1 {ceiling.report.events.f1:.2f}")
                for cause, count in ceiling.lost.most_common():
                    print(f"{count:6} lost: {cause}")
            if lines := list(describe_relations(documents)):
                print(f"\nRelations of {name}:", *lines, sep="\n")
        print("", *(f"warning: {caution}" for caution in cautions(splits, train)), sep="\n")
    found = list(dict.fromkeys(problems + not_allowed))  # Splits may share one broken annotation.conf.
    print("\n".join(map(str, found)) or "No errors.", flush=True)
    if run and pairs:
        slips = find_slips(pairs, Scorer(run.settings["corpus.rules"], run.settings["corpus.task"]))
        print("", *describe_slips(slips, settings.top), sep="\n", flush=True)
    if found:
        effect = (
            "documents that cannot be read are left out of the counts"
            if problems
            else "they concern only annotation.conf, and do not stop training"
        )
        raise BioeventError(f"problems found: {len(found)}; {effect}")


def _paths(settings: CheckSettings) -> dict[str, Path]:
    corpus = settings.corpus
    require_source("input", settings.input, corpus, "check")
    if not settings.input:
        names = ("devel",) if corpus.name == "custom" and not corpus.train else SPLITS
        return {name: path for name in names if (path := corpus.folder(name))}
    root = Path(settings.input)
    if not (root / "train").is_dir() or any(any(root.glob(f"*{suffix}")) for suffix in ANNOTATION_SUFFIXES):
        return {root.name or "input": root}
    folders = (
        path for path in root.iterdir() if path.is_dir() and path.name[0] != "." and any(path.rglob("*.txt"))
    )
    return {path.name: path for path in sorted(folders, key=lambda path: (path.name != "train", path.name))}


def _parse_problems(documents: list[Document]) -> list[Problem]:
    """The problems in the documents' CoNLL-U files."""
    problems: list[Problem] = []
    for document in documents:
        try:
            Parser(allow_other=True).split(document)
        except InputError as error:
            problems += error.problems
    return problems


if __name__ == "__main__":
    launch("check", main)
