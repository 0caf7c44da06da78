"""Writes likely slips as text, each with its file and its sentence."""

from collections.abc import Iterator, Sequence

from bioevent.analysis.slips import Slip
from bioevent.annotation.document import Document, Event, Mention, Relation, Span
from bioevent.scoring.items import anchor
from bioevent.text.tokens import sentence_spans, with_whole_sentences


def describe_slips(slips: Sequence[Slip], top: int) -> Iterator[str]:
    if not slips:
        yield "No possible slips: gold contradicts none of the model's events and relations."
        return
    more = "; top=N lists more" if len(slips) > top else ""
    yield f"Possible slips, the likeliest first ({len(slips[:top])} of {len(slips)}{more}):"
    for rank, slip in enumerate(slips[:top], 1):
        yield f"\n{rank}. {_place(slip.document)}, confidence {slip.confidence:.2f}"
        yield f"   gold:  {f'{slip.gold.id} {slip.gold}' if slip.gold else 'not annotated'}"
        yield f"   model: {slip.answer}"
        yield f"   {_marked_sentence(slip)}"


def _place(document: Document) -> str:
    """The file that holds the document's answers, or else its id."""
    if document.source and document.source.suffix.lower() == ".txt":
        for suffix in (".ann", ".a2", ".rel"):
            if (path := document.source.with_suffix(suffix)).is_file():
                return str(path)
    return f"document {document.id}"


def _marked_sentence(slip: Slip) -> str:
    """The sentences of both annotations on one line, with the model's trigger and arguments in brackets."""
    marked = _mentions(slip.answer)
    mentions = marked + (_mentions(slip.gold) if slip.gold else [])
    extent = Span(min(mention.start for mention in mentions), max(mention.end for mention in mentions))
    start, end = with_whole_sentences(extent, sentence_spans(slip.document))
    characters = list(slip.document.text[start:end])
    for span in {span for mention in marked for span in mention.spans}:
        characters[span.start - start] = "[" + characters[span.start - start]
        characters[span.end - start - 1] += "]"
    return " ".join("".join(characters).split())


def _mentions(annotation: Event | Relation) -> list[Mention]:
    fillers = [anchor(filler) for _, filler in annotation.arguments]
    return [annotation.trigger, *fillers] if isinstance(annotation, Event) else fillers
