"""The parser's vocabulary, and sentences with their tags and trees as arrays for it."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
from torch import Tensor

from bioevent.layers.inputs import StringLists, frequent, listed, spelling
from bioevent.layers.lstm import Grid
from bioevent.layers.tensors import Tensors, join, table
from bioevent.text.sentence import ROOT, Sentence
from bioevent.text.stanza_parser import with_plain_names
from bioevent.text.vectors import WordVectors


@dataclass
class ParserVocabulary(StringLists):
    features: list[str]
    tags: list[str]
    dependencies: list[str]

    @classmethod
    def learn(cls, parsed: Sequence[Sentence]) -> "ParserVocabulary":
        return cls(
            features=frequent(
                (f for s in parsed for word in with_plain_names(s) for f in _features(word)), min_uses=2
            ),
            tags=listed(tag for sentence in parsed for tag in sentence.tags or ()),
            dependencies=listed(label for s in parsed if s.tree for label in s.tree.labels),
        )

    def joined_with(self, other: "ParserVocabulary") -> "ParserVocabulary":
        return ParserVocabulary(
            *(listed(ours + theirs) for ours, theirs in zip(astuple(self), astuple(other), strict=True))
        )


@dataclass
class ParserExample:
    vectors: np.ndarray  # [tokens, vector size]
    features: np.ndarray  # [tokens, features]
    targets: np.ndarray  # [tokens, 3] tag, head and dependency; no rows if the sentence is not parsed

    def __len__(self) -> int:
        return len(self.features)

    @classmethod
    def of(cls, sentence: Sentence, vocabulary: ParserVocabulary, vectors: WordVectors) -> "ParserExample":
        words, targets = with_plain_names(sentence), table([], 3)
        if sentence.tags and (tree := sentence.tree):
            # The root is its own head, which saves the network a token for it.
            heads = [token if head == ROOT else head for token, head in enumerate(tree.heads)]
            tags, labels = (
                vocabulary.index("tags", sentence.tags),
                vocabulary.index("dependencies", tree.labels),
            )
            targets = table(zip(tags, heads, labels, strict=True), 3)
        features = vocabulary.index_features("features", words, _features)
        return cls(vectors.lookup(words), features, targets)


@dataclass
class ParserBatch(Tensors):
    grid: Grid
    vectors: Tensor  # [tokens, vector size]
    features: Tensor  # [tokens, features]
    targets: np.ndarray  # [tokens, 3]

    @classmethod
    def of(cls, examples: Sequence[ParserExample]) -> "ParserBatch":
        return cls(
            Grid.of([len(example) for example in examples]),
            join(example.vectors for example in examples).float(),
            join(example.features for example in examples),
            np.concatenate([example.targets for example in examples]),
        )


def _features(word: str) -> tuple[str, ...]:
    """Endings tell the most about a part of speech."""
    lower = word.lower()
    return f"word {lower}", f"-1 {lower[-1:]}", f"-2 {lower[-2:]}", *spelling(word)[2:]
