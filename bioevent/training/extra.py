"""Other corpora to learn from, beside the target."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import replace

from bioevent.annotation.document import Document, Event, Mention, Relation
from bioevent.annotation.given import answer_kinds, narrow_given
from bioevent.annotation.papers import letters, paper_of, papers_of
from bioevent.corpora.provenance import require_other_sources
from bioevent.corpora.splits import Split, read_train, reserved_texts
from bioevent.model.entity_types import map_entity_types
from bioevent.settings import TrainSettings

log = logging.getLogger(__name__)


def read_extra(settings: TrainSettings, split: Split) -> dict[str, list[Document]]:
    """The training documents of the other corpora, in the target's names for types that are the same.

    Papers that the target is scored on are left out, and so are those that it trains on for the same task.
    """
    others = [corpus for name, corpus in settings.other_corpora.items() if name != settings.corpus.name]
    if not others:
        return {}
    scored_papers, scored_texts = reserved_texts(settings.corpus, split.devel)
    scored = scored_papers | set(map(letters, scored_texts))
    trained = papers_of(d.id for d in split.train) | {letters(d.text) for d in split.train}
    target_kinds = answer_kinds(split.train)
    target_types = {mention.type for document in split.train for mention in document.mentions.values()}
    given_types = {entity.type for document in split.train for entity in document.entities}

    corpora = {}
    for corpus in others:
        require_other_sources(corpus.folder("train"), split.devel)
        documents = read_train(corpus)
        taken = scored | trained if answer_kinds(documents)[:1] == target_kinds[:1] else scored
        kept = [d for d in documents if taken.isdisjoint((paper_of(d.id), letters(d.text)))]
        left_out = len(documents) - len(kept)
        log.info(
            "Extra corpus %s: %d documents; %d left out as the target's", corpus.name, len(kept), left_out
        )
        names = map_entity_types(target_types, {}, settings.same_types)
        kept = [_renamed(document, names) for document in kept]
        if corpus.name == settings.events_from:
            # This corpus comes first. For the later ones, its types count as the target's.
            target_types |= {mention.type for document in kept for mention in document.mentions.values()}
        if "relations" not in target_kinds or (settings.events_from and any(d.events for d in kept)):
            kept = [_without_relations(document) for document in kept]
        if kept:
            # In brat files a site counts as given. Unmark the types that the target must predict.
            corpora[corpus.name] = [_as_not_given(document, target_types - given_types) for document in kept]
    return corpora


def _renamed(document: Document, names: Mapping[str, str]) -> Document:
    annotations = tuple(
        replace(a, type=names[a.type]) if isinstance(a, Mention | Event) and a.type in names else a
        for a in document.annotations
    )
    return replace(document, annotations=annotations)


def _without_relations(document: Document) -> Document:
    return replace(
        document, annotations=tuple(a for a in document.annotations if not isinstance(a, Relation))
    )


def _as_not_given(document: Document, entity_types: Collection[str]) -> Document:
    given = {annotation.type for annotation in document.annotations} - set(entity_types)
    return replace(document, annotations=narrow_given(document.annotations, given))
