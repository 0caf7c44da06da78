"""How far a corpus's relations reach, and how many no model can learn."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bioevent.annotation.document import Document, Relation
from bioevent.annotation.schema import learnable_relations
from bioevent.scoring.exact import sentence_starts, sentences_spanned

# Wider windows are not listed one by one.
LISTED_SENTENCES = 5


def describe_relations(documents: Sequence[Document]) -> Iterator[str]:
    """Lines about the relations that are answers. Nothing if there are none."""
    spanned: Counter[int] = Counter()
    unlearnable = 0
    for document in documents:
        relations = [relation for relation in document.select(Relation) if not relation.given]
        starts = sentence_starts(document) if relations else []
        spanned.update(sentences_spanned(relation, document, starts) for relation in relations)
        unlearnable += len(relations) - sum(1 for _ in learnable_relations(document))
    if not spanned:
        return
    for window in sorted({*range(1, min(max(spanned), LISTED_SENTENCES) + 1), max(spanned)}):
        held = sum(count for sentences, count in spanned.items() if sentences <= window)
        yield f"{held:6} within {window} sentence{'s' * (window > 1)} ({held / spanned.total():.1%})"
    yield f"{unlearnable:6} not between exactly two given mentions: never learnt, and counted as missed"
