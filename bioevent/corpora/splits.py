"""Which documents train a model, and which score it."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass

from bioevent.annotation.document import Document
from bioevent.annotation.papers import paper_of, papers_of
from bioevent.corpora.corpus import Corpus, answer_kinds
from bioevent.corpora.provenance import require_other_sources
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_folder

log = logging.getLogger(__name__)


@dataclass
class Split:
    """`name` describes the `devel` documents, and is printed beside their score."""

    name: str
    train: list[Document]
    devel: list[Document]


def read_split(corpus: Corpus, split: str) -> list[Document]:
    folder = corpus.folder(split)
    return read_folder(folder, given_types=corpus.given, pattern=corpus.pattern) if folder else []


def make_splits(corpus: Corpus, folds: int | None) -> list[Split]:
    """Train and devel; or train with a share held out; or the folds of a cross-validation over train."""
    train = read_train(corpus)
    corpus.check_given(train)
    if folds:
        shares = [(f"train, fold {i + 1} of {folds}", i / folds, (i + 1) / folds) for i in range(folds)]
        splits = [_hold_out(name, train, low, high) for name, low, high in shares]
    elif devel := read_split(corpus, "devel"):
        texts = {document.text for document in train if document.annotations}
        if shared := [document.id for document in devel if document.text in texts]:
            message = (
                "%d devel documents, such as %s, are also in train, so the score will flatter the model."
            )
            log.warning(message, len(shared), shared[0])
        splits = [Split("devel", train, devel)]
    else:
        splits = [_hold_out("held-out part of train", train, 0, corpus.holdout)]
        log.info(
            "There is no devel folder, so %d of %d documents are held out.", len(splits[0].devel), len(train)
        )

    remedy = "annotate more documents, or split them into corpus.train= and corpus.devel="
    if not (kinds := answer_kinds(train)):
        raise BioeventError("the documents to train on have no events, relations or entities; annotate some")
    main_kind = kinds[0]
    if not all(main_kind in answer_kinds(split.train) for split in splits):
        raise BioeventError(f"the documents to train on have no {main_kind}; {remedy}")
    if not any(main_kind in answer_kinds(split.devel) for split in splits):
        raise BioeventError(f"the documents to score on ({splits[0].name}) have no {main_kind}; {remedy}")
    for split in splits:
        require_other_sources(corpus.folder("train"), split.devel)
    return splits


def read_train(corpus: Corpus) -> list[Document]:
    """Refuses a training folder that has the devel or test documents in a subfolder."""
    train, devel = corpus.folder("train"), corpus.folder("devel")
    assert train
    inside = [train / name for name in ("devel", "dev", "test") if (train / name).is_dir()]
    if devel and train.resolve() in devel.resolve().parents:
        inside.append(devel)
    if inside:
        raise BioeventError(
            f"{train} holds {inside[0]}, which would be trained on; give the training folder alone, as in "
            "corpus.train=DIR/train corpus.devel=DIR/devel"
        )
    return read_split(corpus, "train")


def reserved_texts(corpus: Corpus, documents: Sequence[Document]) -> tuple[set[str], list[str]]:
    """The papers and texts that extra training data must not repeat: these, and those of devel and test."""
    folders = filter(None, (corpus.folder(name) for name in ("devel", "test")))
    files = [path for folder in folders for path in folder.rglob("*.txt")]
    papers = papers_of([*(document.id for document in documents), *(path.stem for path in files)])
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in files)
    return papers, [*(document.text for document in documents), *texts]


def _hold_out(name: str, documents: Sequence[Document], low: float, high: float) -> Split:
    """Holds out the papers from share `low` to `high` of a fixed order, so that runs can be compared."""
    papers = [paper_of(document.id) or document.id for document in documents]
    order = sorted(set(papers), key=lambda paper: hashlib.sha256(paper.encode()).digest())
    held = set(order[round(low * len(order)) : max(round(high * len(order)), 1)])
    if not held or len(held) == len(order):
        raise BioeventError(
            f"too few papers ({len(order)}) to hold out ({name}); add documents, or give corpus.devel="
        )
    split = Split(name, [], [])
    for document, paper in zip(documents, papers, strict=True):
        (split.devel if paper in held else split.train).append(document)
    return split
