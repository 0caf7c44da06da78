"""A corpus at a glance: counts by type, and what would spoil training on it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from bioevent.annotation.document import Attribute, Document, Relation
from bioevent.annotation.papers import papers_of
from bioevent.scoring.items import attribute_name

SCARCE = 10
EXAMPLES = 5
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
            ("given attribute" if attribute.given else "attribute", attribute_name(attribute))
            for attribute in document.select(Attribute)
        )
        counts.update(
            ("given relation" if relation.given else "relation", relation.type)
            for relation in document.select(Relation)
        )
    return counts


def count_table(splits: Mapping[str, Sequence[Document]]) -> str:
    counts = {name: count_types(documents) for name, documents in splits.items()}
    keys = sorted({key for own in counts.values() for key in own})
    rows = [["", "", *counts], *([*key, *(str(own[key]) for own in counts.values())] for key in keys)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([*map(str.ljust, row[:2], widths), *map(str.rjust, row[2:], widths[2:])]) for row in rows
    )


def cautions(splits: Mapping[str, Sequence[Document]], train: Sequence[Document]) -> Iterator[str]:
    """Nothing here stops training, but each would make its result worse or its score too good."""
    in_train = count_types(train)
    everywhere = count_types([document for documents in splits.values() for document in documents])
    scarce = [key for key in sorted(everywhere) if key[0] in LEARNT and in_train[key] < SCARCE]
    if scarce:
        named = ", ".join(f"{key[1]} ({in_train[key]})" for key in scarce)
        yield f"scarce types, with under {SCARCE} examples to train on: {named}"
    for (one, ones), (other, others) in combinations(splits.items(), 2):
        papers = papers_of(d.id for d in ones) & papers_of(d.id for d in others)
        texts = {document.text for document in ones if document.text.strip()}
        for what, shared in (("papers", papers), ("texts", {d.id for d in others if d.text in texts})):
            if shared:
                named = ", ".join(sorted(shared)[:EXAMPLES]) + (", ..." if len(shared) > EXAMPLES else "")
                yield f"{what} shared between {one} and {other}: {len(shared)} ({named})"
