"""What `check` reports on a corpus: counts by type, distances of relations, and warnings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from bioevent.annotation.document import Attribute, Document
from bioevent.annotation.papers import letters, papers_of
from bioevent.annotation.schema import learnable_relations
from bioevent.formats.common.problems import first_few
from bioevent.scoring.exact import sentences_spanned
from bioevent.text.tokens import sentence_starts

SCARCE = 10
EXAMPLES = 5
# Relations that span more sentences are counted together.
LISTED_SENTENCES = 5
LEARNT = ("event", "attribute", "relation")


def count_types(documents: Sequence[Document]) -> Counter[tuple[str, str]]:
    """By kind and type."""
    counts = Counter({("", "documents"): len(documents)})
    for document in documents:
        triggers = {event.trigger_id for event in document.events.values()}
        counts.update(
            ("given entity" if mention.given else "other entity", mention.type)
            for mention in document.mentions.values()
            if mention.id not in triggers
        )
        counts.update(("event", event.type) for event in document.events.values())
        counts.update(
            ("given attribute" if a.given else "attribute", str(a)) for a in document.select(Attribute)
        )
        counts.update(
            ("given relation" if r.given else "relation", r.type) for r in document.relations.values()
        )
    return counts


def count_table(splits: Mapping[str, Sequence[Document]]) -> str:
    counts = {name: count_types(documents) for name, documents in splits.items()}
    keys = sorted({key for column in counts.values() for key in column})
    rows = [["", "", *counts], *([*key, *(str(column[key]) for column in counts.values())] for key in keys)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([*map(str.ljust, row[:2], widths), *map(str.rjust, row[2:], widths[2:])]) for row in rows
    )


def describe_relations(documents: Sequence[Document]) -> Iterator[str]:
    """Counts the relations to predict by sentence distance, and those that the model cannot represent."""
    spanned: Counter[int] = Counter()
    for document in documents:
        relations = [relation for relation in document.relations.values() if not relation.given]
        starts = sentence_starts(document) if relations else []
        spanned.update(sentences_spanned(relation, starts) for relation in relations)
    if not spanned:
        return
    for window in sorted({*range(1, min(max(spanned), LISTED_SENTENCES) + 1), max(spanned)}):
        within = sum(count for sentences, count in spanned.items() if sentences <= window)
        yield f"{within:6} within {window} sentence{'s' * (window > 1)} ({within / spanned.total():.1%})"
    unlearnable = spanned.total() - sum(1 for document in documents for _ in learnable_relations(document))
    yield f"{unlearnable:6} not between exactly two mentions or events: never learnt, and counted as missed"


def cautions(splits: Mapping[str, Sequence[Document]], train: Sequence[Document]) -> Iterator[str]:
    """Warns of types with few examples, and of papers or texts that two splits share."""
    in_train = count_types(train)
    everywhere = count_types([document for documents in splits.values() for document in documents])
    scarce = [key for key in sorted(everywhere) if key[0] in LEARNT and in_train[key] < SCARCE]
    if scarce:
        named = ", ".join(f"{key[1]} ({in_train[key]})" for key in scarce)
        yield f"scarce types, with under {SCARCE} examples to train on: {named}"
    for (name, documents), (other_name, others) in combinations(splits.items(), 2):
        papers = papers_of(d.id for d in documents) & papers_of(d.id for d in others)
        texts = {letters(document.text) for document in documents} - {""}
        for what, shared in (
            ("papers", papers),
            ("texts", {d.id for d in others if letters(d.text) in texts}),
        ):
            if shared:
                named = first_few(sorted(shared), EXAMPLES)
                yield f"{what} shared between {name} and {other_name}: {len(shared)} ({named})"
