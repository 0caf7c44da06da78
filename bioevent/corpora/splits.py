"""Which documents train a model, and which score it."""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import networkx as nx

from bioevent.annotation.document import Attribute, Document, Event, Mention, Relation
from bioevent.annotation.given import answer_kinds
from bioevent.annotation.papers import fingerprints, is_among, paper_of, papers_of
from bioevent.corpora.corpus import Corpus
from bioevent.corpora.overlap import Overlap, documents_to_score
from bioevent.corpora.provenance import require_other_sources
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_folder

log = logging.getLogger(__name__)

Group = list[Document]


@dataclass
class Split:
    """`name` describes the `devel` documents, and is printed beside their score."""

    name: str
    train: list[Document]
    devel: list[Document]
    overlap: Overlap


def read_split(corpus: Corpus, split: str) -> list[Document]:
    if not (folder := corpus.folder(split)):
        return []
    return read_folder(folder, given_types=corpus.given, pattern=corpus.pattern, keep_empty=corpus.keep_empty)


def make_splits(
    corpus: Corpus, folds: int | None, trained_on: Set[str] = frozenset(), use_devel: bool = True
) -> list[Split]:
    """Train and devel; or train with a share held out; or the folds of a cross-validation over train.

    `trained_on` are the fingerprints of what the model has learnt already, if it starts from a checkpoint.
    """
    train = read_train(corpus)
    corpus.check_given(train)
    if use_devel and not folds and (devel := read_split(corpus, "devel")):
        splits = [_split("devel", train, devel, trained_on)]
    else:
        groups = [group for group in _groups(train) if not any(is_among(d, trained_on) for d in group)]
        if seen := len(train) - sum(map(len, groups)):
            log.warning(
                "The model in init= has trained on %d of the documents, so they are not held out.", seen
            )
        if folds:
            splits = [_fold(train, groups, number, folds, trained_on) for number in range(1, folds + 1)]
        elif corpus.holdout and groups:
            splits = [
                _holding_out(
                    "held-out part of train", train, _hold_out(train, groups, corpus.holdout), trained_on
                )
            ]
            log.info(
                "%s, so %d of %d documents are held out.",
                "There is no devel folder" if use_devel else "score_on=holdout ignores devel",
                len(splits[0].devel),
                len(train),
            )
        elif not use_devel:
            raise BioeventError(
                "score_on=holdout, which a tuning sweep sets, needs training documents that the model has "
                "not seen; give corpus.holdout= a share above 0, or folds="
            )
        else:
            splits = [_split("train", train, train, trained_on)]
        if not splits[0].overlap.scored:
            splits[0].overlap = splits[0].overlap._replace(left_out=seen)

    remedy = "annotate more documents, or split them into corpus.train= and corpus.devel="
    if not (kinds := answer_kinds(train)):
        raise BioeventError("the documents to train on have no events, relations or entities; annotate some")
    main_kind = kinds[0]
    if not all(main_kind in answer_kinds(split.train) for split in splits):
        raise BioeventError(f"the documents to train on have no {main_kind}; {remedy}")
    if not any(main_kind in answer_kinds(split.devel) for split in splits):
        raise BioeventError(f"the documents to score on ({splits[0].name}) have no {main_kind}; {remedy}")
    for split in (split for split in splits if not split.overlap.scored):
        require_other_sources(corpus.folder("train"), split.devel)
    return splits


def cut_short(split: Split, size: int) -> Split:
    """Keeps the first `size` documents of each side, and any later one that adds a new type."""

    def few(documents: list[Document]) -> list[Document]:
        kept, seen = list[Document](), set[object]()
        for document in documents:
            if (types := _count_types([document]).keys()) - seen or len(kept) < size:
                kept.append(document)
                seen |= types
        return kept

    return replace(split, train=few(split.train), devel=few(split.devel))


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


def _split(name: str, train: list[Document], devel: list[Document], trained_on: Set[str]) -> Split:
    scored, overlap = documents_to_score(devel, trained_on | fingerprints(train))
    return Split("training data" if overlap.scored else name, train, scored, overlap)


def _holding_out(name: str, documents: list[Document], held: Sequence[Group], trained_on: Set[str]) -> Split:
    ids = {document.id for group in held for document in group}
    if not 0 < len(ids) < len(documents):
        raise BioeventError(
            f"too few papers to hold out ({name}); add documents, give corpus.devel=, or train on them all "
            "with corpus.holdout=0"
        )
    train, devel = ([d for d in documents if (d.id in ids) == is_held] for is_held in (False, True))
    return _split(name, train, devel, trained_on)


def _groups(documents: Sequence[Document]) -> list[Group]:
    """Documents that share a paper or a text stay together. Ordered by hash, whatever the seed."""
    same = nx.utils.UnionFind()
    for index, document in enumerate(documents):
        # Joined by paper id, and by text unless that is a short heading without annotations.
        same.union(index, *(each for each in fingerprints([document]) if is_among(document, {each})))
    groups: dict[object, Group] = {}
    for index, document in enumerate(documents):
        groups.setdefault(same[index], []).append(document)

    def rank(group: Group) -> bytes:
        return min(hashlib.sha256((paper_of(d.id) or d.id).encode()).digest() for d in group)

    return sorted(groups.values(), key=rank)


def _fold(
    documents: list[Document], groups: list[Group], number: int, folds: int, trained_on: Set[str]
) -> Split:
    held = groups[round((number - 1) / folds * len(groups)) : round(number / folds * len(groups))]
    return _holding_out(f"train, fold {number} of {folds}", documents, held, trained_on)


def _hold_out(documents: Sequence[Document], groups: Sequence[Group], share: float) -> list[Group]:
    """The first groups, passing over any that would leave training without an example of some type."""
    left, held = _count_types(documents), list[Group]()
    for group in groups:
        types = _count_types(group)
        if len(held) < max(round(share * len(groups)), 1) and all(left[key] > types[key] for key in types):
            held.append(group)
            left -= types
    return held


def _count_types(documents: Sequence[Document]) -> Counter[tuple[type, str, object]]:
    learnt = (
        a for d in documents for a in d.annotations if isinstance(a, Mention | Event | Relation | Attribute)
    )
    return Counter((type(a), a.type, getattr(a, "value", None)) for a in learnt)
