"""Feature coupling generalisation (Li, Lin and Yang, BMC Bioinformatics 10:223).

The tagger has no features for a name that is not in its training data. This gives it some: how strongly
the name co-occurs, in unlabelled text, with each context that tells names from other words.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bioevent.tasks.entities.contexts import BOUNDARY, LEVELS, Contexts
from bioevent.tasks.entities.names import NO_NAME, find_rows, name_keys
from bioevent.tasks.entities.spans import NamedSentence
from bioevent.text.tokens import split_words

WIDEST = 6
COMPONENTS = 24
# Whether the dictionary has it, how common it is, the predictor's levels, and the patterns' components.
SIZE = 2 + LEVELS + COMPONENTS
CHUNK_WORDS = 500_000
# These two bound the memory and the checkpoint, however long the text. The rarest are dropped.
MOST_PAIRS = 12_000_000
MOST_NAMES = 400_000
# A name and a feature are counted as one number: the feature replaces the low bits of the name's key.
FEATURE_MASK = np.uint64(511)


@dataclass(eq=False)
class Coupling:
    keys: np.ndarray  # [names] sorted
    values: np.ndarray  # [names + 1, SIZE] in half precision; the last row, of zeros, is for unknown names

    def rows(self, keys: np.ndarray) -> np.ndarray:
        return find_rows(self.keys, keys & ~FEATURE_MASK).astype(np.int32)

    @classmethod
    def learn(
        cls, labelled: Sequence[NamedSentence], texts: Iterable[str], dictionary: Iterable[str]
    ) -> "Coupling":
        """Reads `texts` once."""
        contexts = Contexts(labelled)
        pairs, counts = count_pairs(contexts, texts)
        names, rows = np.unique(pairs & ~FEATURE_MASK, return_inverse=True)
        columns = (pairs & FEATURE_MASK).astype(np.int64)
        together = sparse.csr_array((counts, (rows, columns)), shape=(len(names), contexts.size))
        uses = together[:, :LEVELS].sum(axis=1)  # Each use is at exactly one level.
        shares = together.sum(axis=0) / max(uses.sum(), 1)

        # One use proves nothing, and would mark the training names, whose text is often among the unlabelled.
        evidence = together[:, 1:].sum(axis=1) * (uses > 1)
        kept = np.sort(np.argsort(-evidence, kind="stable")[: min(MOST_NAMES, np.count_nonzero(evidence))])
        described = _describe(together[kept].tocoo(), uses[kept], shares)

        entries = (words for entry in dictionary if (words := split_words(entry)))
        listed = np.array([name_keys(words, len(words))[0, -1] for words in entries], np.uint64)
        listed = listed[listed != NO_NAME] & ~FEATURE_MASK
        keys = np.union1d(names[kept], listed)
        values = np.zeros((len(keys) + 1, SIZE), np.float16)
        values[keys.searchsorted(listed), 0] = 1
        values[keys.searchsorted(names[kept]), 1:] = described
        return cls(keys, values)


def count_pairs(contexts: Contexts, texts: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """The sorted pairs of a name and a feature, and how often each occurs."""
    pairs, counts = np.zeros(0, np.uint64), np.zeros(0, np.int32)
    for words in _chunks(texts):
        keys, seen = name_keys(words, WIDEST), []
        for first, width, features in contexts.observe(words, WIDEST):
            names = keys[first, width - 1]
            seen.append((names & ~FEATURE_MASK | features.astype(np.uint64))[names != NO_NAME])
        new, new_counts = np.unique(np.concatenate(seen), return_counts=True)
        rows = find_rows(pairs, new)
        counts[rows[rows >= 0]] += new_counts[rows >= 0]
        places = pairs.searchsorted(new[rows < 0])
        pairs, counts = (
            np.insert(pairs, places, new[rows < 0]),
            np.insert(counts, places, new_counts[rows < 0]),
        )
        if len(pairs) > MOST_PAIRS:
            common = counts > np.median(counts)
            pairs, counts = pairs[common], counts[common]
    return pairs, counts


def _describe(together: sparse.coo_array, uses: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """[names, SIZE - 1] from the counts [names, features]."""
    # PMI is the log of observed over expected. Smoothed so, it is 0 for no evidence and small for little.
    expected = uses[together.row] * shares[together.col]
    pmi = sparse.csr_array((np.log1p(together.data / (expected + 0.5)), together.coords), together.shape)
    patterns = pmi[:, LEVELS:]
    directions = np.linalg.svd((patterns.T @ patterns).toarray(), hermitian=True).U[:, :COMPONENTS]
    return np.column_stack([np.log1p(uses) / 4, pmi[:, :LEVELS].toarray(), patterns @ directions / 2])


def _chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    words: list[str] = []
    for text in texts:
        words += split_words(text) + BOUNDARY
        if len(words) >= CHUNK_WORDS:
            yield words
            words = []
    yield words + BOUNDARY
