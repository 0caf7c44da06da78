"""The dense features of feature coupling: the contexts that tell names from other words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bioevent.tasks.entities.names import BASE, JOINERS, find_rows, word_keys
from bioevent.tasks.entities.spans import NamedSentence

# Stands between sentences, and is never part of a name.
BOUNDARY = ["\n", "\n"]
PATTERNS_A_SIDE = 100
# The context-only predictor's score becomes a level: how many of these quantiles of true names it passes.
LEVEL_QUANTILES = (0.2, 0.4, 0.6, 0.8, 0.9)
LEVELS = len(LEVEL_QUANTILES) + 1
FEWEST_USES = 3
COMMON_WORD_USES = 20


@dataclass
class _Side:
    """One way to look at a context: the word or the two words, before or after."""

    offsets: tuple[int, ...]  # from a name's first word if negative, and from its last if positive
    contexts: np.ndarray  # [contexts] sorted keys
    evidence: np.ndarray  # [contexts + 1] log of how much likelier a name is there; 0 in an unknown one
    features: np.ndarray  # [contexts + 1] the feature of those that are patterns, and -1 for the rest


class Contexts:
    """Features 0 to `LEVELS` - 1 are the predictor's levels. The others are patterns: "expression of X"."""

    def __init__(self, labelled: Sequence[NamedSentence]) -> None:
        words: list[str] = []
        runs = []
        for named in labelled:
            runs += [(len(words) + first, len(words) + last) for first, last in named.types]
            words += [*(word.lower() for word in named.sentence.words), *BOUNDARY]
        first, last = np.array(runs).T
        inside = Counter(word for start, end in runs for word in words[start : end + 1])
        self._never_in_names = {
            word for word, uses in Counter(words).items() if inside[word] < uses // COMMON_WORD_USES * 0.5
        }
        keys = word_keys(words)
        self._sides = [
            _learn_side(keys, offsets, first if offsets[0] < 0 else last, LEVELS + i * PATTERNS_A_SIDE)
            for i, offsets in enumerate([(-1,), (-2, -1), (1,), (1, 2)])
        ]
        self.size = LEVELS + len(self._sides) * PATTERNS_A_SIDE
        scores = sum(evidence for evidence, _ in self._look(self._rows(keys), first, last))
        self._level_bounds = np.quantile(scores, LEVEL_QUANTILES)

    def observe(self, words: Sequence[str], widest: int) -> Iterator[tuple[np.ndarray, int, np.ndarray]]:
        """Runs of lower-case words that could be names: their starts, their width and a feature of each."""
        fitting = {w for w in set(words) if w in JOINERS or (w.isalnum() and w not in self._never_in_names)}
        fits = np.fromiter(map(fitting.__contains__, words), bool, len(words))
        rows = self._rows(word_keys(words))
        first = np.arange(len(words))
        for width in range(1, widest + 1):
            first = first[first + width <= len(words)]
            first = first[fits[first + width - 1]]
            seen = list(self._look(rows, first, first + width - 1))
            yield first, width, self._level_bounds.searchsorted(sum(evidence for evidence, _ in seen))
            for _, features in seen:
                yield first[features >= 0], width, features[features >= 0]

    def _rows(self, keys: np.ndarray) -> list[np.ndarray]:
        return [find_rows(side.contexts, _context_keys(keys, side.offsets)) for side in self._sides]

    def _look(
        self, rows: Sequence[np.ndarray], first: np.ndarray, last: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for side, side_rows in zip(self._sides, rows, strict=True):
            found = side_rows[first if side.offsets[0] < 0 else last]
            yield side.evidence[found], side.features[found]


def _learn_side(keys: np.ndarray, offsets: tuple[int, ...], names: np.ndarray, first_feature: int) -> _Side:
    """`names` are the words at which a name meets this side. Patterns are chosen by their chi-square."""
    contexts, rows, uses = np.unique(_context_keys(keys, offsets), return_inverse=True, return_counts=True)
    kept = uses >= FEWEST_USES
    observed = np.bincount(rows[names], minlength=len(contexts))[kept]
    expected = uses[kept] * len(names) / len(keys)
    surprise = (observed - expected) / np.sqrt(expected + 1)
    patterns = np.argsort(-surprise, kind="stable")[: min(PATTERNS_A_SIDE, (surprise > 0).sum())]
    features = np.full(len(observed) + 1, -1)
    features[patterns] = first_feature + np.arange(len(patterns))
    return _Side(offsets, contexts[kept], np.append(np.log((observed + 1) / (expected + 1)), 0), features)


def _context_keys(keys: np.ndarray, offsets: tuple[int, ...]) -> np.ndarray:
    """[words]. The text ends with a boundary, which rolling also puts before its start."""
    contexts = np.zeros_like(keys)
    for offset in offsets:
        contexts = contexts * np.uint64(BASE) + np.roll(keys, -offset)
    return contexts
