"""Which documents to annotate next: those that a model doubts most, and that differ most from one another."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from math import sqrt
from typing import NamedTuple

from bioevent.annotation.document import Document, Event
from bioevent.text.tokens import split_sentences

# Only so many of the most doubtful documents are held in memory, for each that is wanted.
SHORTLIST_FACTOR = 20
# A longer document than an abstract takes longer to annotate, and has to teach that much more.
ABSTRACT_CHARACTERS = 1800
# An unknown word near an entity may be a trigger that the model cannot even doubt.
UNKNOWN_WORD_DOUBT = 0.05
NEAR_TOKENS = 4

# How much the model doubts each kind of thing that a document holds, such as a trigger word with its roles.
Doubts = dict[Hashable, float]


class Candidate(NamedTuple):
    answer: Document
    doubts: Doubts

    def gain(self, covered: Doubts) -> float:
        """What it adds to the `covered` doubts. Each further example of a kind adds less."""
        amounts = ((covered.get(kind, 0), doubt) for kind, doubt in self.doubts.items())
        gain = sum(sqrt(before + doubt) - sqrt(before) for before, doubt in amounts)
        return gain / max(len(self.answer.text) / ABSTRACT_CHARACTERS, 1)


def rank(answers: Iterable[Document], known_words: Collection[str], wanted: int) -> list[Document]:
    """The `wanted` best of a model's answers, the best first. `known_words` are those that it trained on."""
    candidates = (Candidate(answer, _doubts(answer, known_words)) for answer in answers)
    shortlist = heapq.nlargest(wanted * SHORTLIST_FACTOR, candidates, key=lambda each: each.gain({}))
    # A gain can only shrink as others are chosen, so only the one on top is ever worked out again.
    queue = [(-candidate.gain({}), index) for index, candidate in enumerate(shortlist)]
    heapq.heapify(queue)
    chosen: list[Document] = []
    covered: Doubts = {}
    while queue and len(chosen) < wanted:
        _, index = heapq.heappop(queue)
        current = -shortlist[index].gain(covered), index
        if queue and current > queue[0]:
            heapq.heappush(queue, current)
        else:
            chosen.append(shortlist[index].answer)
            covered |= {kind: covered.get(kind, 0) + doubt for kind, doubt in shortlist[index].doubts.items()}
    return chosen


def _doubts(answer: Document, known_words: Collection[str]) -> Doubts:
    kinds: list[tuple[Hashable, float | None]] = [(_kind(e), e.confidence) for e in answer.events.values()]
    for relation in answer.relations.values():
        names = (answer.mentions[id].text.lower() for id in relation.referenced_ids if id in answer.mentions)
        kinds.append(((relation.type, *names), relation.confidence))
    kinds += [((entity.type, entity.text.lower()), entity.confidence) for entity in answer.entities]
    doubts: Doubts = defaultdict(float)
    for kind, confidence in kinds:
        doubts[kind] += 0 if confidence is None else 1 - confidence
    if known_words:  # A tagger alone has none.
        unknown = (word for word in _words_near_entities(answer) if word not in known_words)
        doubts |= dict.fromkeys(unknown, UNKNOWN_WORD_DOUBT)
    return doubts


def _words_near_entities(answer: Document) -> Iterator[str]:
    for sentence in split_sentences(answer):
        entities = {token for token, _ in sentence.entities}
        near = {token + step for token in entities for step in range(-NEAR_TOKENS, NEAR_TOKENS + 1)}
        for token, word in enumerate(sentence.words):
            if token in near and token not in entities and word.isalpha() and word.islower():
                yield word


def _kind(event: Event) -> Hashable:
    roles = sorted((argument.role, isinstance(argument.filler, Event)) for argument in event.arguments)
    return event.type, event.text.lower(), *roles
