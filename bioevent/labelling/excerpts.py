"""Single sentences cut from a labelled document, and joined again into a shorter one."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bioevent.annotation.document import (
    Annotation,
    Attribute,
    Document,
    Equivalence,
    Event,
    Link,
    Mention,
    Note,
    Relation,
    Span,
)
from bioevent.labelling.seeds import Seed, Seeds, stated_seeds
from bioevent.text.tokens import sentence_spans

# A blank line always ends a sentence.
SEPARATOR = "\n\n"
# So much of each name stands in the name of a bag's file.
NAME_CHARACTERS = 30


@dataclass
class Excerpt:
    """`annotations` have the offsets of the whole `document`. `seeds` are those that the sentence has."""

    document: Document
    span: Span
    annotations: list[Annotation]
    seeds: set[Seed]

    @property
    def text(self) -> str:
        return self.document.text[self.span.start : self.span.end]


def predicted_excerpts(answer: Document) -> Iterator[Excerpt]:
    """The sentences in which a model found an event or a relation. What reaches beyond one is left out."""
    spans = sentence_spans(answer)
    sentence_of: dict[str, int | None] = {}
    kept: dict[int, list[Annotation]] = defaultdict(list)
    for annotation in answer.annotations:  # An extractor writes each after those that it refers to.
        if isinstance(annotation, Mention):
            ends = annotation.start, annotation.end - 1
            sentences: set[int | None] = {
                bisect_right(spans, at, key=lambda span: span.start) - 1 for at in ends
            }
        else:
            sentences = {sentence_of[name] for name in annotation.referenced_ids}
        sentence = sentence_of[annotation.id] = sentences.pop() if len(sentences) == 1 else None
        if sentence is not None:
            kept[sentence].append(annotation)
    for sentence, annotations in sorted(kept.items()):
        if seeds := set(stated_seeds(replace(answer, annotations=tuple(annotations)))):
            yield Excerpt(answer, spans[sentence], annotations, seeds)


def joined(excerpts: Sequence[Excerpt], mark: str) -> Document:
    """With the id of the first one's document. Each event and relation gets a note that says `mark`."""
    text = ""
    annotations: list[Annotation] = []
    for excerpt in excerpts:
        ids = {a.id: f"{a.id[0]}{len(annotations) + i}" for i, a in enumerate(excerpt.annotations, 1)}
        annotations += [_moved(a, ids, len(text) - excerpt.span.start) for a in excerpt.annotations]
        text += excerpt.text + SEPARATOR
    answers = [annotation for annotation in annotations if isinstance(annotation, Event | Relation)]
    notes = [Note(f"#{i}", "AnnotatorNotes", answer.id, mark) for i, answer in enumerate(answers, 1)]
    return Document(excerpts[0].document.id, text, (*annotations, *notes))


def bag(excerpts: Sequence[Excerpt], seeds: Seeds, mark: str) -> Document:
    """The sentences of one pair of names, from any documents. A name's synonyms are marked as equivalent."""
    document = joined(excerpts, mark)
    mentions: dict[str, list[str]] = defaultdict(list)
    for entity in document.entities:
        mentions[seeds.name_for(document.quote(entity))].append(entity.id)
    same = [Equivalence("*", "Equiv", tuple(ids), given=True) for ids in mentions.values() if len(ids) > 1]
    id = "_".join(re.sub(r"\W", "", name)[:NAME_CHARACTERS] for name in sorted(mentions))
    return Document(id, document.text, (*document.annotations, *same))


def _moved(annotation: Annotation, ids: dict[str, str], shift: int) -> Annotation:
    moved = replace(annotation, id=ids[annotation.id])
    if isinstance(moved, Mention):
        return replace(moved, spans=tuple(Span(start + shift, end + shift) for start, end in moved.spans))
    if isinstance(moved, Attribute):
        return replace(moved, target=ids[moved.target])
    assert isinstance(moved, Event | Relation)
    moved = replace(moved, links=tuple(Link(label, ids[filler]) for label, filler in moved.links))
    return replace(moved, trigger_id=ids[moved.trigger_id]) if isinstance(moved, Event) else moved
