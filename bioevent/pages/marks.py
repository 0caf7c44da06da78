"""A document as the viewer's scripts read it: sentences, and a list of marks for each side.

A mark is an entity, event, relation or attribute. Its `links` are [label, id] pairs, and offsets stay
code points.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any

from bioevent.annotation.document import (
    Annotation,
    Attribute,
    Document,
    Equivalence,
    Event,
    Mention,
    Normalization,
    Note,
    Relation,
)
from bioevent.text.tokens import sentence_starts

Mark = dict[str, Any]
# A mark quotes its text only to name it in a label.
MAX_QUOTE = 80


def sentences(document: Document, *others: Document) -> list[tuple[int, str]]:
    """Each sentence's offset and text. Sentences are joined where a mention of any side crosses them."""
    steps = [0] * (len(document.text) + 2)
    for side in (document, *others):
        for mention in side.mentions.values():
            steps[mention.start + 1] += 1
            steps[mention.end] -= 1
    depths = list(accumulate(steps))
    starts = sentence_starts(document)
    bounds = [0, *(start for start in starts if depths[start] <= 0), len(document.text)]
    return [(start, document.text[start:end]) for start, end in pairwise(bounds)]


def marks(document: Document, outcomes: Mapping[str, Mark]) -> list[Mark]:
    """`outcomes` adds a verdict and an error class, by id. Entities come first, to be lowest in a stack."""
    events, relations = document.select(Event), document.select(Relation)
    attributes = document.select(Attribute)
    # An event's box stands for its trigger, unless something points at the trigger itself.
    hidden = {event.trigger_id for event in events} - {entity.id for entity in document.entities}
    hidden -= {argument.filler_id for source in events + relations for argument in source.links}
    hidden -= {attribute.target for attribute in attributes}
    mentions = [mention for mention in document.mentions.values() if mention.id not in hidden]
    mentions.sort(key=lambda mention: mention.end - mention.start)
    notes = _notes(document)

    def mark(kind: str, annotation: Annotation, mention: Mention | None = None, **rest: object) -> Mark:
        fields: Mark = {"id": annotation.id, "kind": kind, "type": annotation.type, **rest}
        if mention:
            quote = " ".join(mention.text[:MAX_QUOTE].split()) + "…" * (len(mention.text) > MAX_QUOTE)
            fields |= {"spans": mention.spans, "text": quote}
        if (confidence := getattr(annotation, "confidence", None)) is not None:
            fields["confidence"] = round(confidence, 2)
        if annotation.id in notes:
            fields["notes"] = notes[annotation.id]
        return fields | outcomes.get(annotation.id, {})

    return [
        *(mark("entity", mention, mention) for mention in mentions),
        *(mark("event", e, e.trigger, links=e.links) for e in events),
        *(mark("relation", relation, links=relation.links) for relation in relations),
        *(mark("attribute", a, type=str(a), links=[("", a.target)]) for a in attributes),
    ]


def _notes(document: Document) -> dict[str, list[str]]:
    """Normalizations, notes and equivalences by the id that they are about. A click on it shows them."""
    notes = defaultdict(list)
    for entry in document.select(Normalization):
        notes[entry.target].append(f"{entry.reference} {entry.text}")
    for note in document.select(Note):
        notes[note.target].append(note.text)
    for equivalence in document.select(Equivalence):
        first = [document.mentions[name] for name in equivalence.members[:8] if name in document.mentions]
        names = " = ".join(mention.text[:MAX_QUOTE] for mention in first)
        for member in equivalence.members:
            notes[member].append(f"{equivalence.type}: {names}")
    return notes
