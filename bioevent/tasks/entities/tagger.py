"""The entity tagger: raw documents in, documents with entities out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import torch

from bioevent.annotation.document import Document, Mention, Span
from bioevent.limits import MAX_ENTITY_TOKENS
from bioevent.model.batch import batches_by_length
from bioevent.model.vocabulary import listed, spelling
from bioevent.tasks.entities import coupling
from bioevent.tasks.entities.coupling import Coupling
from bioevent.tasks.entities.names import name_keys
from bioevent.tasks.entities.network import SpanBatch, SpanExample, SpanNetwork
from bioevent.tasks.entities.spans import NamedSentence, Run, named_sentences
from bioevent.text.sentence import Sentence
from bioevent.text.vectors import WordVectors

BATCH_TOKENS = 2000
WORD_LETTERS = 16
# The widths are those of this share of the training entities.
WIDTHS_COVER = 0.998
# Entities may nest if this share of the training entities do.
NESTED_SHARE = 0.02
# Chosen on a held-out fifth of GE11 train.
THRESHOLD = 0.45
NO_COUPLING = Coupling(np.zeros(0, np.uint64), np.zeros((1, coupling.SIZE), np.float16))


class Candidate(NamedTuple):
    run: Run
    type: str
    confidence: float


@dataclass
class TaggerVocabulary:
    """`types` and `features` start with the empty string: no entity, and an unknown feature."""

    types: list[str]
    features: list[str]
    widest: int
    nests: bool

    @classmethod
    def learn(cls, labelled: Sequence[NamedSentence]) -> "TaggerVocabulary":
        features = Counter(f for named in labelled for token in _features(named.sentence) for f in token)
        widths = [run.last - run.first + 1 for named in labelled for run in named.types]
        nested = sum(a.overlaps(b) for named in labelled for a, b in combinations(named.types, 2))
        return cls(
            types=listed(name for named in labelled for name in named.types.values()),
            features=listed(feature for feature, count in features.items() if count >= 3),
            widest=int(np.quantile(widths, WIDTHS_COVER, method="higher").clip(2, MAX_ENTITY_TOKENS)),
            nests=nested >= NESTED_SHARE * len(widths),
        )


@dataclass(eq=False)
class Tagger:
    network: SpanNetwork
    vocabulary: TaggerVocabulary
    vectors: WordVectors
    coupling: Coupling
    size: int

    @classmethod
    def untrained(
        cls, vocabulary: TaggerVocabulary, vectors: WordVectors, coupling: Coupling, size: int
    ) -> "Tagger":
        sizes = len(vocabulary.features), len(vocabulary.types), vocabulary.widest, vectors.size, size
        return cls(
            SpanNetwork(*sizes, is_coupled=bool(len(coupling.keys))), vocabulary, vectors, coupling, size
        )

    @property
    def types(self) -> list[str]:
        return self.vocabulary.types[1:]

    def example(self, named: NamedSentence) -> SpanExample:
        words, widest = named.sentence.words, self.vocabulary.widest
        labels = np.zeros((len(words), widest), np.int16)
        for (first, last), name in named.types.items():
            if last - first < widest:
                labels[first, last - first] = self.vocabulary.types.index(name)
        features = [[self._feature_rows.get(f, 0) for f in token] for token in _features(named.sentence)]
        letters = np.array([word.encode("ascii", "replace") for word in words], f"S{WORD_LETTERS}")
        vectors, rows = self.vectors.lookup(words), self.coupling.rows(name_keys(words, widest))
        return SpanExample(vectors, np.array(features, np.int32), letters, rows, labels)

    def batch(self, examples: Sequence[SpanExample]) -> SpanBatch:
        return SpanBatch.of(examples, self.coupling.values)

    def find(self, document: Document) -> Document:
        """A document is read alone, so its entities do not depend on which others come with it."""
        named = named_sentences(Document(document.id, document.text))
        mentions: list[Mention] = []
        for own, candidates in zip(
            named, self._candidates([self.example(own) for own in named]), strict=True
        ):
            for run, name, confidence in self._without_clashes(candidates):
                span = Span(own.sentence.spans[run.first].start, own.sentence.spans[run.last].end)
                mentions.append(
                    Mention(f"T{len(mentions) + 1}", name, (span,), round(confidence, 3), given=True)
                )
        return replace(document, annotations=tuple(mentions), raw=False)

    @torch.inference_mode()
    def _candidates(self, examples: Sequence[SpanExample]) -> list[list[Candidate]]:
        """For each sentence, the runs that are likely to be entities, each with its likeliest type."""
        lengths = [len(example) for example in examples]
        found: list[list[Candidate]] = [[] for _ in examples]
        for indices in batches_by_length(range(len(examples)), lengths, BATCH_TOKENS):
            batch = self.batch([examples[i] for i in indices]).to(self.network.labels.weight.device)
            types = self.network(batch).softmax(dim=1)[:, 1:]
            columns = batch.first, batch.last - batch.first, types.argmax(dim=1), types.sum(dim=1)
            places = [(i, token) for i in indices for token in range(lengths[i])]
            likely = (column[columns[-1] > THRESHOLD].tolist() for column in columns)
            for place, extra, label, confidence in zip(*likely, strict=True):
                i, first = places[place]
                found[i].append(Candidate(Run(first, first + extra), self.types[label], confidence))
        return found

    def _without_clashes(self, candidates: list[Candidate]) -> list[Candidate]:
        """The most confident win. They come back in the order of the text."""

        def clash(a: Run, b: Run) -> bool:
            return a.overlaps(b) and not (self.vocabulary.nests and (a.holds(b) or b.holds(a)))

        kept: list[Candidate] = []
        for candidate in sorted(candidates, key=lambda candidate: -candidate.confidence):
            if not any(clash(candidate.run, other.run) for other in kept):
                kept.append(candidate)
        return sorted(kept)

    @cached_property
    def _feature_rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.vocabulary.features)}


def _features(sentence: Sentence) -> list[tuple[str, ...]]:
    starts, ends = (set(offsets) for offsets in zip(*sentence.spans, strict=True))
    return [
        (f"word {word.lower()}", *spelling(word), f"touches {start in ends} {end in starts}")
        for word, (start, end) in zip(sentence.words, sentence.spans, strict=True)
    ]
