"""The shortest dependency path between a trigger and its argument, for people to read."""

from collections.abc import Sequence

from bioevent.annotation.document import Document, Event
from bioevent.tasks.events.encoding import Anchors
from bioevent.text.sentence import Sentence


def argument_paths(document: Document, event: Event, sentences: Sequence[Sentence]) -> list[tuple[str, str]]:
    """Each argument's label and path, as in "inhibits -dobj→ CD40". `sentences` must be parsed."""
    anchors = Anchors(document, sentences)
    trigger = anchors.find(event.id)
    paths = []
    for label, filler in event.links:
        end = anchors.find(filler)
        if trigger and end and trigger[0] == end[0]:
            paths.append((label, _path(sentences[end[0]], trigger[1].token, end[1].token)))
        else:
            paths.append((label, "(in another sentence)"))
    return paths


def _path(sentence: Sentence, first: int, last: int) -> str:
    """Arrows point from a head to its dependant."""
    tree, words = sentence.tree, sentence.words
    assert tree
    climb, descent = tree.path(first, last)
    up = (f" ←{tree.labels[token]}- {words[tree.heads[token]]}" for token in climb)
    down = (f" -{tree.labels[token]}→ {words[token]}" for token in descent)
    return "".join([words[first], *up, *down])
