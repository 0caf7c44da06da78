"""Which documents train a model, and which score it."""

import hashlib
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bioevent.annotation.document import Document, Event, Mention
from bioevent.annotation.papers import paper_of, papers_of
from bioevent.corpora.corpus import Corpus
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_folder

log = logging.getLogger(__name__)


@dataclass
class Split:
    """`name` says what the `devel` documents are, since every score must."""

    name: str
    train: list[Document]
    devel: list[Document]


def read_split(corpus: Corpus, split: str) -> list[Document]:
    folder = corpus.folder(split)
    return read_folder(folder, given_types=corpus.given, pattern=corpus.pattern) if folder else []


def make_splits(corpus: Corpus, folds: int | None) -> list[Split]:
    """Train and devel; or train with a share held out; or the folds of a cross-validation over train."""
    train = _read_train(corpus)
    corpus.check_given(train)
    if folds:
        shares = [(f"train, fold {i + 1} of {folds}", i / folds, (i + 1) / folds) for i in range(folds)]
        splits = [_hold_out(name, train, low, high) for name, low, high in shares]
    elif devel := read_split(corpus, "devel"):
        texts = {document.text for document in train}
        if shared := sum(document.text in texts for document in devel):
            log.warning("%d devel documents are also in train, so the score will flatter the model.", shared)
        splits = [Split("devel", train, devel)]
    else:
        splits = [_hold_out("held-out part of train", train, 0, corpus.holdout)]
        log.info(
            "There is no devel folder, so %d of %d documents are held out.", len(splits[0].devel), len(train)
        )

    remedy = (
        "annotate more documents with events (E lines), or split them into corpus.train= and corpus.devel="
    )
    if not all(_has_events(split.train) for split in splits):
        raise BioeventError(f"the documents to train on have no events; {remedy}")
    if not any(_has_events(split.devel) for split in splits):
        raise BioeventError(f"the documents to score on ({splits[0].name}) have no events; {remedy}")
    return splits


def _read_train(corpus: Corpus) -> list[Document]:
    """Subfolders are read too, which must not bring in the documents that a model is to be scored on."""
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


def _has_events(documents: Sequence[Document]) -> bool:
    return any(document.events for document in documents)


def read_extra(
    extra: Sequence[Corpus], target: Corpus, split: Split, same_types: Sequence[Sequence[str]]
) -> dict[str, list[Document]]:
    """The training documents of other corpora, in the target's names for types that are the same.

    Papers that the target is scored on are left out, and so are those that it already trains on.
    """
    if not extra:
        return {}
    own = [*split.train, *split.devel]
    folders = filter(None, (target.folder(name) for name in ("devel", "test")))
    files = [path for folder in folders for path in folder.rglob("*.txt")]
    taken = papers_of([*(document.id for document in own), *(path.stem for path in files)])
    texts = {_letters(document.text.encode()) for document in own} | {
        _letters(path.read_bytes()) for path in files
    }
    own_types = {mention.type for document in split.train for mention in document.mentions.values()}
    names = {name: ours for group in same_types for ours in group if ours in own_types for name in group}
    names = {name: ours for name, ours in names.items() if name not in own_types}

    corpora = {}
    for corpus in extra:
        documents = _read_train(corpus)
        kept = [
            d for d in documents if paper_of(d.id) not in taken and _letters(d.text.encode()) not in texts
        ]
        log.info(
            "Extra corpus %s: %d documents; %d left out as the target's",
            corpus.name,
            len(kept),
            len(documents) - len(kept),
        )
        if kept:
            corpora[corpus.name] = [_renamed(document, names) for document in kept]
    return corpora


def _letters(text: bytes) -> bytes:
    """The same for two copies of a text that differ in spacing, punctuation or case."""
    return re.sub(rb"\W+", b"", text).lower()


def _hold_out(name: str, documents: Sequence[Document], low: float, high: float) -> Split:
    """Whole papers, in an order that no seed changes, so that runs can be compared."""
    units = [paper_of(document.id) or document.id for document in documents]
    order = sorted(set(units), key=lambda unit: hashlib.sha256(unit.encode()).digest())
    held = set(order[round(low * len(order)) : max(round(high * len(order)), 1)])
    if not held or len(held) == len(order):
        raise BioeventError(
            f"too few papers ({len(order)}) to hold out ({name}); add documents, or give corpus.devel="
        )
    train = [document for document, unit in zip(documents, units, strict=True) if unit not in held]
    return Split(
        name, train, [document for document, unit in zip(documents, units, strict=True) if unit in held]
    )


def _renamed(document: Document, names: dict[str, str]) -> Document:
    annotations = tuple(
        replace(a, type=names[a.type]) if isinstance(a, Mention | Event) and a.type in names else a
        for a in document.annotations
    )
    return replace(document, annotations=annotations)
