"""The tagger's vocabulary, and sentences with their entities as arrays for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, combinations, pairwise

import numpy as np
import torch
from torch import Tensor

from bioevent.layers.inputs import StringLists, frequent, listed, spelling
from bioevent.layers.lstm import Grid
from bioevent.layers.tensors import Tensors, join
from bioevent.limits import MAX_ENTITY_TOKENS
from bioevent.tasks.entities.coupling import Coupling
from bioevent.tasks.entities.names import name_keys
from bioevent.tasks.entities.spans import NamedSentence
from bioevent.text.sentence import Sentence
from bioevent.text.vectors import WordVectors

WORD_LETTERS = 16
# The widths are those of this share of the training entities.
WIDTHS_COVER = 0.998
# Entities may nest if this share of the training entities do.
NESTED_SHARE = 0.02


@dataclass
class TaggerVocabulary(StringLists):
    """`types` and `features` start with the empty string: no entity, and an unknown feature."""

    types: list[str]
    features: list[str]
    widest: int
    nests: bool

    @classmethod
    def learn(cls, labelled: Sequence[NamedSentence]) -> "TaggerVocabulary":
        widths = [run.last - run.first + 1 for named in labelled for run in named.types]
        nested = sum(a.overlaps(b) for named in labelled for a, b in combinations(named.types, 2))
        words = (word for named in labelled for word in named.sentence.words)
        corpora = (f"corpus {named.corpus}" for named in labelled if named.corpus)
        return cls(
            types=listed(name for named in labelled for name in named.types.values()),
            features=frequent(
                chain(*map(_features, words), *(_spacing(named.sentence) for named in labelled), corpora)
            ),
            widest=int(np.quantile(widths, WIDTHS_COVER, method="higher").clip(2, MAX_ENTITY_TOKENS)),
            nests=nested >= NESTED_SHARE * len(widths),
        )


@dataclass
class SpanExample:
    vectors: np.ndarray  # [tokens, vector size]
    features: np.ndarray  # [tokens, features] the word, its spelling and spacing, and any extra corpus
    letters: np.ndarray  # [tokens] of bytes
    coupling_rows: np.ndarray  # [tokens, widest] of each run, by its first token and its width
    labels: np.ndarray  # [tokens, widest]

    def __len__(self) -> int:
        return len(self.features)

    @classmethod
    def of(
        cls, named: NamedSentence, vocabulary: TaggerVocabulary, vectors: WordVectors, coupling: Coupling
    ) -> "SpanExample":
        words, widest = named.sentence.words, vocabulary.widest
        labels = np.zeros((len(words), widest), np.int16)
        for (first, last), name in named.types.items():
            if last - first < widest:
                labels[first, last - first] = vocabulary.types.index(name)
        spacing = vocabulary.index("features", _spacing(named.sentence))
        corpus = vocabulary.index("features", [f"corpus {named.corpus}"]) * len(words)
        features = np.column_stack([vocabulary.index_features("features", words, _features), spacing, corpus])
        letters = np.array([word.encode("ascii", "replace") for word in words], f"S{WORD_LETTERS}")
        rows = coupling.rows(name_keys(words, widest)) if len(coupling.keys) else np.zeros_like(labels)
        return cls(vectors.lookup(words), features.astype(np.int32), letters, rows, labels)


@dataclass
class SpanBatch(Tensors):
    """The tokens of all sentences stand in one row. Runs are in the order of their first and last tokens."""

    grid: Grid
    vectors: Tensor  # [tokens, vector size]
    features: Tensor  # [tokens, features]
    letters: Tensor  # [distinct words, letters]
    words: Tensor  # [tokens] rows of `letters`
    boundaries: Tensor  # [tokens, 3 * coupling size] of the token, and the two pairs of tokens it is in
    first: Tensor  # [runs]
    last: Tensor  # [runs]
    names: Tensor  # [runs, coupling size]
    labels: Tensor  # [runs]

    @classmethod
    def of(cls, examples: Sequence[SpanExample], coupling_values: np.ndarray) -> "SpanBatch":
        rows = np.concatenate([example.coupling_rows for example in examples])
        room = np.concatenate([np.arange(len(example), 0, -1) for example in examples])
        first, extra = (np.arange(rows.shape[1]) < room[:, None]).nonzero()
        letters, words = np.unique(np.concatenate([e.letters for e in examples]), return_inverse=True)
        boundaries = np.column_stack([rows[:, 0], rows[:, 1], np.roll(rows[:, 1], 1)])
        return cls(
            grid=Grid.of([len(example) for example in examples]),
            vectors=join(example.vectors for example in examples).float(),
            features=join(example.features for example in examples).long(),
            letters=torch.from_numpy(letters.view(np.uint8).reshape(len(letters), -1)).long(),
            words=torch.from_numpy(words),
            boundaries=torch.from_numpy(coupling_values[boundaries]).flatten(1).float(),
            first=torch.from_numpy(first),
            last=torch.from_numpy(first + extra),
            names=torch.from_numpy(coupling_values[rows[first, extra]]).float(),
            labels=join(example.labels for example in examples)[first, extra].long(),
        )


def _features(word: str) -> tuple[str, ...]:
    return f"word {word.lower()}", *spelling(word)


def _spacing(sentence: Sentence) -> list[str]:
    """Whether each token touches the one before it, and the one after."""
    touches = [False, *(before.end == after.start for before, after in pairwise(sentence.spans)), False]
    return [f"touches {before} {after}" for before, after in pairwise(touches)]
