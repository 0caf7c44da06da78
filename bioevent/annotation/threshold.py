"""Drops the less confident predictions, for more precision and less recall."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from bioevent.annotation.document import Annotation, Document, Event, Mention, Relation


def apply_threshold(document: Document, threshold: float) -> Document:
    doubtful = [
        annotation
        for annotation in document.annotations
        if isinstance(annotation, Mention | Event | Relation)
        and annotation.confidence is not None
        and annotation.confidence < threshold
    ]
    return without(document, doubtful) if doubtful else document


def without(document: Document, annotations: Iterable[Annotation]) -> Document:
    """Whatever refers to a dropped annotation goes too, as do triggers and sites that are left unused."""
    dependants = defaultdict(list)
    for annotation in document.annotations:
        for id in annotation.referenced_ids:
            dependants[id].append(annotation)
    waiting = list(annotations)
    dropped = set()
    while waiting:
        dropped.add(annotation := waiting.pop())
        waiting += dependants.pop(annotation.id, ())
    for id, users in dependants.items():
        if (mention := document.mentions.get(id)) and not mention.given and dropped.issuperset(users):
            dropped.add(mention)
    return replace(document, annotations=tuple(a for a in document.annotations if a not in dropped))
