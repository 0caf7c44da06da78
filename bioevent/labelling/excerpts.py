"""Single sentences cut from a labelled document, and joined again into a shorter one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bioevent.annotation.document import (
    Annotation,
    Argument,
    Attribute,
    Document,
    Event,
    Mention,
    Note,
    Relation,
    Span,
)
from bioevent.formats.given import narrow_given
from bioevent.labelling.seeds import Seed, stated_seeds
from bioevent.syntax.sentence import Sentence
from bioevent.syntax.tokens import split_sentences

# A blank line always ends a sentence.
SEPARATOR = "\n\n"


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


def span_of(sentence: Sentence) -> Span:
    return Span(sentence.spans[0].start, sentence.spans[-1].end)


def predicted_excerpts(answer: Document) -> Iterator[Excerpt]:
    """The sentences in which a model found an event or a relation. What reaches beyond one is left out."""
    wanted = [
        replace(annotation, given=True)
        for annotation in answer.annotations
        if isinstance(annotation, Mention) or not annotation.given
    ]
    originals = {annotation.id: annotation for annotation in answer.annotations}
    for span in map(span_of, split_sentences(answer)):
        # `narrow_given` drops whatever depends on a mention that is not marked as given.
        marked = [
            replace(a, given=span.start <= a.start and a.end <= span.end) if isinstance(a, Mention) else a
            for a in wanted
        ]
        kept = [originals[annotation.id] for annotation in narrow_given(marked, None) if annotation.given]
        if seeds := set(stated_seeds(replace(answer, annotations=tuple(kept)))):
            yield Excerpt(answer, span, kept, seeds)


def joined(excerpts: Sequence[Excerpt], mark: str) -> Document:
    """The excerpts of one document. Each event and relation gets a note that says `mark`."""
    text = ""
    annotations: list[Annotation] = []
    for excerpt in excerpts:
        ids = {a.id: f"{a.id[0]}{len(annotations) + i}" for i, a in enumerate(excerpt.annotations, 1)}
        annotations += [_moved(a, ids, len(text) - excerpt.span.start) for a in excerpt.annotations]
        text += excerpt.text + SEPARATOR
    answers = [annotation for annotation in annotations if isinstance(annotation, Event | Relation)]
    notes = [Note(f"#{i}", "AnnotatorNotes", answer.id, mark) for i, answer in enumerate(answers, 1)]
    return Document(excerpts[0].document.id, text, (*annotations, *notes))


def _moved(annotation: Annotation, ids: dict[str, str], shift: int) -> Annotation:
    moved = replace(annotation, id=ids[annotation.id])
    if isinstance(moved, Mention):
        return replace(moved, spans=tuple(Span(start + shift, end + shift) for start, end in moved.spans))
    if isinstance(moved, Attribute):
        return replace(moved, target=ids[moved.target])
    assert isinstance(moved, Event | Relation)
    moved = replace(moved, arguments=tuple(Argument(label, ids[filler]) for label, filler in moved.arguments))
    return replace(moved, trigger=ids[moved.trigger]) if isinstance(moved, Event) else moved
