"""The entity tagger: raw documents in, documents with entities out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import torch

from bioevent.annotation.document import Document, Mention, Span
from bioevent.entities import coupling
from bioevent.entities.coupling import Coupling
from bioevent.entities.names import NO_NAME, name_keys
from bioevent.entities.network import SpanBatch, SpanExample, SpanNetwork
from bioevent.entities.spans import NamedSentence, Run, named_sentences
from bioevent.limits import MAX_ENTITY_TOKENS
from bioevent.model.batch import batches_by_length
from bioevent.model.vocabulary import listed, spelling
from bioevent.syntax.sentence import Sentence
from bioevent.vectors.table import WordVectors

BATCH_TOKENS = 2000
WORD_LETTERS = 16
# The widths are those of this share of the training entities.
WIDTHS_COVER = 0.998
# Entities may nest if this share of the training entities do.
NESTED_SHARE = 0.02
# These two were chosen on held-out parts of GE11 and bc2gm train.
THRESHOLD = 0.35
DOCUMENT_WEIGHT = 0.5
NO_COUPLING = Coupling(np.zeros(0, np.uint64), np.zeros((1, coupling.SIZE), np.float16))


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
        names = name_keys(words, widest)
        vectors, rows = self.vectors.lookup(words), self.coupling.rows(names)
        return SpanExample(vectors, np.array(features, np.int32), letters, names, rows, labels)

    def batch(self, examples: Sequence[SpanExample]) -> SpanBatch:
        return SpanBatch.of(examples, self.coupling.values)

    @torch.inference_mode()
    def find(self, document: Document) -> Document:
        """A document is read alone, so its entities do not depend on which others come with it."""
        named = named_sentences(Document(document.id, document.text))
        examples = [self.example(own) for own in named]
        found: list[list[tuple[float, Run, str]]] = [[] for _ in named]
        if examples:
            places = [(i, token) for i, example in enumerate(examples) for token in range(len(example))]
            names = np.concatenate([example.names for example in examples])
            confidences, labels = (np.concatenate(part) for part in zip(*self._score(examples), strict=True))
            confidences = _agreeing(confidences, names)
            for place, extra in np.argwhere(confidences > THRESHOLD).tolist():
                (i, first), name = places[place], self.vocabulary.types[labels[place, extra]]
                found[i].append((float(confidences[place, extra]), Run(first, first + extra), name))

        mentions: list[Mention] = []
        for own, candidates in zip(named, found, strict=True):
            for confidence, run, name in self._without_clashes(candidates):
                span = Span(own.sentence.spans[run.first].start, own.sentence.spans[run.last].end)
                mentions.append(
                    Mention(f"T{len(mentions) + 1}", name, (span,), round(confidence, 3), given=True)
                )
        return replace(document, annotations=tuple(mentions), raw=False)

    def _score(self, examples: Sequence[SpanExample]) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each sentence, how likely each run is an entity, and its best type: both [tokens, widest]."""
        lengths = [len(example) for example in examples]
        scores = {}
        for indices in batches_by_length(range(len(examples)), lengths, BATCH_TOKENS):
            batch = self.batch([examples[i] for i in indices]).to(self.network.labels.weight.device)
            table = batch.vectors.new_zeros(len(batch.words), self.vocabulary.widest, len(self.types))
            table[batch.first, batch.last - batch.first] = self.network(batch).softmax(dim=1)[:, 1:]
            for i, own in zip(indices, table.cpu().split([lengths[i] for i in indices]), strict=True):
                scores[i] = own.sum(dim=2).numpy(), own.argmax(dim=2).numpy() + 1
        return [scores[i] for i in range(len(examples))]

    def _without_clashes(self, candidates: list[tuple[float, Run, str]]) -> list[tuple[float, Run, str]]:
        """The most confident first, and then in the order of the text."""

        def clash(a: Run, b: Run) -> bool:
            return a.overlaps(b) and not (self.vocabulary.nests and (a.holds(b) or b.holds(a)))

        kept: list[tuple[float, Run, str]] = []
        for candidate in sorted(candidates, reverse=True):
            if not any(clash(candidate[1], run) for _, run, _ in kept):
                kept.append(candidate)
        return sorted(kept, key=lambda candidate: candidate[1])

    @cached_property
    def _feature_rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.vocabulary.features)}


def _agreeing(confidences: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Draw each run towards the others that spell the same: within a document, a name keeps its sense."""
    _, groups = np.unique(names.ravel(), return_inverse=True)
    means = (np.bincount(groups, confidences.ravel()) / np.bincount(groups))[groups].reshape(names.shape)
    return np.where(names == NO_NAME, confidences, confidences + DOCUMENT_WEIGHT * (means - confidences))


def _features(sentence: Sentence) -> list[tuple[str, ...]]:
    starts, ends = (set(offsets) for offsets in zip(*sentence.spans, strict=True))
    return [
        (f"word {word.lower()}", *spelling(word), f"touches {start in ends} {end in starts}")
        for word, (start, end) in zip(sentence.words, sentence.spans, strict=True)
    ]
