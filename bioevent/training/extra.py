"""Other corpora to learn from, beside the target."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from bioevent.annotation.document import Document, Event, Mention
from bioevent.annotation.given import narrow_given
from bioevent.annotation.papers import letters, paper_of
from bioevent.corpora.corpus import Corpus
from bioevent.corpora.provenance import require_other_sources
from bioevent.corpora.splits import Split, read_train, reserved_texts

log = logging.getLogger(__name__)


def read_extra(
    extra: Sequence[Corpus], target: Corpus, split: Split, same_types: Sequence[Sequence[str]]
) -> dict[str, list[Document]]:
    """The training documents of other corpora, in the target's names for types that are the same.

    Papers that the target is scored on are left out, and so are those that it already trains on.
    """
    if not extra:
        return {}
    papers, texts = reserved_texts(target, [*split.train, *split.devel])
    taken = set(map(letters, texts))
    target_types = {mention.type for document in split.train for mention in document.mentions.values()}
    names = {name: ours for group in same_types for ours in group if ours in target_types for name in group}
    names = {name: ours for name, ours in names.items() if name not in target_types}

    # A brat file passes a site for a given entity, where the target may have to find it.
    withheld = target_types - {entity.type for document in split.train for entity in document.entities}

    corpora = {}
    for corpus in extra:
        require_other_sources(corpus.folder("train"), split.devel)
        documents = read_train(corpus)
        kept = [d for d in documents if paper_of(d.id) not in papers and letters(d.text) not in taken]
        left_out = len(documents) - len(kept)
        log.info(
            "Extra corpus %s: %d documents; %d left out as the target's", corpus.name, len(kept), left_out
        )
        if kept:
            corpora[corpus.name] = [_as_target(document, names, withheld) for document in kept]
    return corpora


def _as_target(document: Document, names: dict[str, str], withheld: set[str]) -> Document:
    annotations = tuple(
        replace(a, type=names[a.type]) if isinstance(a, Mention | Event) and a.type in names else a
        for a in document.annotations
    )
    given = {annotation.type for annotation in annotations} - withheld
    return replace(document, annotations=narrow_given(annotations, given))
