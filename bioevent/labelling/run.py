"""From unlabelled text to a folder of brat files with automatic labels."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from bioevent.annotation.document import Document
from bioevent.annotation.papers import DISTINCTIVE_LETTERS, NOT_RECORDED, is_among, letters, paper_of
from bioevent.corpora.overlap import Overlap
from bioevent.corpora.provenance import write_provenance
from bioevent.corpora.splits import make_splits, reserved_texts
from bioevent.errors import BioeventError
from bioevent.formats.brat import AnnotationConf
from bioevent.formats.common.records import OnError
from bioevent.formats.folder import write_document
from bioevent.formats.inputs import iter_documents
from bioevent.labelling.distant import DistantLabeller
from bioevent.labelling.excerpts import Excerpt, bag, joined, predicted_excerpts
from bioevent.labelling.facts import read_facts
from bioevent.labelling.seeds import Seed, Seeds, learn_seeds
from bioevent.progress import progress_bar
from bioevent.settings import LabelSettings
from bioevent.storage import as_paths, require_new_brat_folder
from bioevent.text.tokens import sentence_spans

if TYPE_CHECKING:
    from bioevent.model.extractor import Extractor

log = logging.getLogger(__name__)


def label(settings: LabelSettings, on_error: OnError | None = None) -> int:
    """Returns the number of sentences labelled. A bad record is raised, or passed to `on_error`."""
    output, corpus = Path(settings.output), settings.corpus
    inputs = as_paths(settings.input)
    require_new_brat_folder(settings.output, inputs + as_paths([*filter(None, (corpus.train, corpus.devel))]))
    train: list[Document] = []
    devel: list[Document] = []
    if corpus.name != "custom" or corpus.train:
        (split,) = make_splits(corpus, folds=None)
        train, devel = split.train, [] if split.overlap.scored else split.devel
    elif not settings.facts:
        other_way = "" if settings.checkpoint else ", or give facts="
        raise BioeventError(f"name the labelled documents with corpus=NAME or corpus.train=DIR{other_way}")
    papers, texts = reserved_texts(corpus, [*train, *devel])
    taken = {sentence for text in texts for sentence in _distinctive_sentences(text)}

    # The input's own answers, if it has any, are never read.
    documents = (
        replace(document, annotations=document.entities)
        for path in inputs
        for document in iter_documents(path, on_error, settings.find_entities)
        if paper_of(document.id) not in papers
    )
    method = "self-training" if settings.checkpoint else "distant supervision"
    trained_on: frozenset[str] = frozenset()
    seeds, in_bags = None, False
    if settings.checkpoint:
        extractor = _load_teacher(settings, devel)
        trained_on = extractor.checkpoint.trained_on
        found: Iterator[list[Excerpt]] = (
            list(predicted_excerpts(answer)) for answer in extractor.extract(documents)
        )
    else:
        seeds = _seeds(train, settings)
        # An event's sentence must keep all its labels together.
        in_bags = corpus.bags and not any(seed.trigger for seed in seeds.seeds)
        labeller = DistantLabeller(seeds, by_pair=in_bags)
        found = (list(labeller.excerpts(document)) for document in documents)
    unseen = (
        each for each in found if each and taken.isdisjoint(_distinctive_sentences(each[0].document.text))
    )
    chosen = _choose(unseen, settings.cap, settings.sentences)
    if not chosen:
        raise BioeventError("no sentence of the input could be labelled; give more text on the same subject")

    # First, so that no label ever stands unmarked.
    write_provenance(output, method, [*train, *(excerpts[0].document for excerpts in chosen)], trained_on)
    mark = f"Automatic: {method}"
    if seeds and in_bags:
        by_pair: dict[frozenset[str], list[Excerpt]] = {}
        for excerpt in chain.from_iterable(chosen):
            by_pair.setdefault(frozenset(next(iter(excerpt.seeds)).names), []).append(excerpt)
        _write(output, (bag(excerpts, seeds, mark) for excerpts in by_pair.values()))
    else:
        _write(output, (joined(excerpts, mark) for excerpts in chosen))
    return sum(map(len, chosen))


def _write(output: Path, documents: Iterable[Document]) -> None:
    conf = AnnotationConf()
    names: Counter[str] = Counter()
    for document in documents:
        name = PurePosixPath(document.id).name  # A subfolder named test/ would stop training.
        names[key := name.casefold()] += 1  # Some file systems ignore case.
        document = replace(document, id=f"{name}~{names[key]}" if names[key] > 1 else name)
        write_document(output, document, "brat")
        conf.add(document)
    conf.write(output)


def _seeds(train: list[Document], settings: LabelSettings) -> Seeds:
    seeds = learn_seeds(train)
    if settings.facts:
        seeds = seeds.overruled_by(read_facts(as_paths(settings.facts), train))
    positive = sum(seed.type is not None for seed in seeds.seeds)
    if not positive:
        raise BioeventError("there is no seed: no event, and no relation between two entities; annotate some")
    log.info("Seeds: %d positive and %d negative", positive, len(seeds.seeds) - positive)
    return seeds


def _load_teacher(settings: LabelSettings, devel: list[Document]) -> "Extractor":
    from bioevent.model.extractor import load  # Distant supervision needs no torch.

    extractor = load(settings.checkpoint, settings.device, parser=settings.parser)
    if not extractor.event_types and not extractor.schema.relation_types:
        raise BioeventError("self-training needs a model of events or relations; give another checkpoint=")
    if seen := [document.id for document in devel if is_among(document, extractor.checkpoint.trained_on)]:
        raise BioeventError(
            f"the model has trained on {len(seen)} of the corpus's documents to score on, such as {seen[0]}, "
            "and its labels would leak their answers; give a model trained with the same corpus settings"
        )
    if NOT_RECORDED in extractor.checkpoint.trained_on:
        log.warning("%s", Overlap(is_known=False))
    return extractor


def _choose(documents: Iterable[list[Excerpt]], cap: int, most: int) -> list[list[Excerpt]]:
    """In the input's order. A sentence is wanted while one of its seeds has had fewer than `cap`.

    Negative seeds match far more often, so their sentences are kept to no more than the positive ones.
    """
    uses: Counter[Seed] = Counter()
    taken = {True: 0, False: 0}
    seen: set[str] = set()
    chosen = []
    for excerpts in progress_bar("Labelling", "documents", documents):
        kept = []
        for excerpt in excerpts:
            positive = {seed for seed in excerpt.seeds if seed.type}
            has_room = len(seen) < most and (positive or taken[False] < taken[True])
            is_wanted = any(uses[seed] < cap for seed in positive or excerpt.seeds)
            if has_room and is_wanted and letters(excerpt.text) not in seen:
                uses.update(excerpt.seeds)
                taken[bool(positive)] += 1
                seen.add(letters(excerpt.text))
                kept.append(excerpt)
        chosen += [kept] if kept else []
        if len(seen) == most:
            break
    return chosen


def _distinctive_sentences(text: str) -> set[str]:
    """The whole text, and its sentences that are long enough to identify it."""
    spans = sentence_spans(Document("", text))
    sentences = (letters(text[start:end]) for start, end in spans)
    return {letters(text), *(sentence for sentence in sentences if len(sentence) >= DISTINCTIVE_LETTERS)}
