"""Distant supervision (Roller and Stevenson, BioNLP 2015): a sentence that has a seed's members states it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from bioevent.annotation.document import Annotation, Document, Event, Link, Mention, Relation, Span, free_ids
from bioevent.labelling.excerpts import Excerpt
from bioevent.labelling.seeds import Seed, Seeds, name_in, name_of
from bioevent.limits import MAX_ENTITY_TOKENS
from bioevent.tasks.entities.names import JOINERS
from bioevent.text.sentence import Sentence
from bioevent.text.tokens import split_sentences

# Trigger words are common, so one says little about a name that is further away than this.
TRIGGER_REACH_TOKENS = 8
# Two genes that stand further apart than this are seldom said to act on each other.
PAIR_REACH_TOKENS = 14


class DistantLabeller:
    """With `by_pair`, a sentence is labelled apart for each pair of names, so that it can join their bag."""

    def __init__(self, seeds: Seeds, by_pair: bool = False) -> None:
        self.seeds, self.by_pair = seeds, by_pair
        self._beginnings = {name[:i].lower() for name in seeds.types for i in range(1, len(name) + 1)}
        # By its first name, and then by its last, since a well-known gene has hundreds of seeds.
        self._by_names: dict[str, dict[str, list[Seed]]] = defaultdict(lambda: defaultdict(list))
        for seed in seeds.seeds:
            self._by_names[min(seed.names)][max(seed.names)].append(seed)

    def excerpts(self, document: Document) -> Iterator[Excerpt]:
        retyped = (
            replace(e, type=self.seeds.types.get(name_in(document.quote(e)), e.type))
            for e in document.entities
        )
        entities = self._find_names(document.text) if document.raw else retyped
        document = replace(document, annotations=tuple(entities), raw=False)
        names = {entity.id: self.seeds.name_for(document.quote(entity)) for entity in document.entities}
        if not self._seeds_among(set(names.values())):
            return
        for sentence in split_sentences(document):
            groups: dict[frozenset[str], list[Seed]] = defaultdict(list)
            for seed in self._seeds_among({names[mention.id] for _, mention in sentence.entities}):
                groups[frozenset(seed.names if self.by_pair else ())].append(seed)
            for seeds in groups.values():
                labels = _Labels(sentence, names)
                if self.by_pair and not labels.could_relate(seeds[0]):
                    continue
                if matched := {seed for seed in seeds if labels.add(seed)}:
                    yield Excerpt(document, sentence.span, labels.annotations(matched), matched)

    def _seeds_among(self, names: set[str]) -> list[Seed]:
        return [
            seed
            for first in sorted(names & self._by_names.keys())
            for last in sorted(names & self._by_names[first].keys())
            for seed in self._by_names[first][last]
            if seed.names <= names
        ]

    def _find_names(self, text: str) -> Iterator[Mention]:
        """From left to right, the longest first."""
        sentences = split_sentences(Document("", text))
        spans = [span for sentence in sentences for span in sentence.spans]
        words = [word for sentence in sentences for word in sentence.words]
        last = -1
        for first in [i for i, word in enumerate(words) if word.lower() in self._beginnings]:
            if first > last and (length := self._longest_name(words[first : first + MAX_ENTITY_TOKENS])):
                last = first + length - 1
                span = Span(spans[first].start, spans[last].end)
                yield Mention(
                    f"T{first + 1}", self.seeds.types[name_of(words[first : last + 1])], (span,), given=True
                )

    def _longest_name(self, words: list[str]) -> int:
        """How many of the first words make a known name, or 0."""
        longest = 0
        for length in range(1, len(words) + 1):
            if (name := name_of(words[:length])).lower() not in self._beginnings:
                break
            is_plain_word = length == 1 and words[0] in self.seeds.capitalised
            if name in self.seeds.types and words[length - 1] not in JOINERS and not is_plain_word:
                longest = length
        return longest


class _Labels:
    """The annotations that seeds give one sentence. `names` has the name of each mention, by its id."""

    def __init__(self, sentence: Sentence, names: dict[str, str]) -> None:
        self.sentence = sentence
        self.names: dict[str, list[tuple[int, Mention]]] = defaultdict(list)
        for token, mention in sentence.entities:
            self.names[names[mention.id]].append((token, mention))
        taken = {mention.id for _, mention in sentence.entities}
        self._free_ids = {letter: free_ids(letter, taken) for letter in "TER"}
        # From each annotation without an id to the same with one, so that no seed repeats another's.
        self._found: dict[Annotation, Annotation] = {}

    def add(self, seed: Seed) -> bool:
        """Whether the sentence matches. It is known to have all the seed's names."""
        if seed.trigger:
            tokens = [token for token, _ in self._events(seed)]
            for token in tokens if seed.type else ():
                self._write_event(seed, token)
            return bool(tokens)
        labels, names = zip(*seed.arguments, strict=True)
        pairs = [(a, b) for (_, a), (_, b) in product(*(self.names[name] for name in names)) if a != b]
        for pair in pairs if seed.type else ():
            arguments = tuple(map(Link, labels, (mention.id for mention in pair)))
            self._write("R", Relation("", str(seed.type), arguments))
        return bool(pairs)

    def could_relate(self, seed: Seed) -> bool:
        """Whether its two names stand close, with words between them that are more than those of a list."""
        entities = {token for token, _ in self.sentence.entities}
        words = ["" if i in entities else word for i, word in enumerate(self.sentence.words)]
        return any(
            abs(a - b) <= PAIR_REACH_TOKENS
            and any(word.islower() and word not in ("and", "or") for word in words[min(a, b) : max(a, b)])
            for (a, _), (b, _) in product(*(self.names[str(name)] for _, name in seed.arguments))
        )

    def annotations(self, matched: set[Seed]) -> list[Annotation]:
        """A mention that no relation seed speaks of is left out, or its pairs would pass for negatives."""
        has_events = any(seed.trigger for seed in matched)
        members = {name for seed in matched for name in seed.names}
        entities = [m for name in self.names if has_events or name in members for _, m in self.names[name]]
        return [*entities, *self._found.values()]

    def _events(self, seed: Seed) -> list[tuple[int, Seed]]:
        """The tokens at which the seed's trigger stands near all its arguments."""
        tokens = (token for token, word in enumerate(self.sentence.words) if word.lower() == seed.trigger)
        fillers = {token: {self._nearest(filler, token) for _, filler in seed.arguments} for token in tokens}
        return [(token, seed) for token in fillers if len(fillers[token] - {None}) == len(seed.arguments)]

    def _nearest(self, filler: str | Seed, trigger: int) -> tuple[int, Mention | Seed] | None:
        places = self.names[filler] if isinstance(filler, str) else self._events(filler)
        near = [place for place in places if 0 < abs(place[0] - trigger) <= TRIGGER_REACH_TOKENS]
        return min(near, key=lambda place: abs(place[0] - trigger), default=None)

    def _write_event(self, seed: Seed, token: int) -> str:
        assert seed.type
        arguments = []
        for label, filler in seed.arguments:
            nearest = self._nearest(filler, token)
            assert nearest
            place, found = nearest
            arguments.append(
                Link(label, self._write_event(found, place) if isinstance(found, Seed) else found.id)
            )
        trigger = self._write("T", Mention("", seed.type, (self.sentence.spans[token],)))
        return self._write("E", Event("", seed.type, trigger, tuple(arguments)))

    def _write(self, letter: str, annotation: Annotation) -> str:
        if annotation not in self._found:
            self._found[annotation] = replace(annotation, id=next(self._free_ids[letter]))
        return self._found[annotation].id
