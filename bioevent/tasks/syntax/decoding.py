"""From each token's scores for its head to a tree."""

import numpy as np


def best_tree(scores: np.ndarray) -> np.ndarray:
    """Log-probabilities [tokens, tokens] to heads [tokens]. The one root is its own head.

    Each token takes its best head. That nearly always gives a tree. If not, each cycle is joined to the rest
    where that costs least, which is far quicker than a search for the very best tree.
    """
    tokens = np.arange(len(scores))
    root = scores.diagonal().argmax()
    heads = np.where(tokens == tokens[:, None], -np.inf, scores).argmax(axis=1)
    heads[root] = root
    while True:
        # After more steps up than there are tokens, each has reached the root or goes round a cycle.
        ends = heads
        for _ in range(len(tokens).bit_length()):
            ends = ends[ends]
        if (is_rooted := ends == root).all():
            return heads
        on_cycles, rooted = np.unique(ends[~is_rooted]), tokens[is_rooted]
        gains = scores[np.ix_(on_cycles, rooted)] - scores[on_cycles, heads[on_cycles], None]
        token, head = np.unravel_index(gains.argmax(), gains.shape)
        heads[on_cycles[token]] = rooted[head]
