"""A short cut through Stanza's search for the best tree, which is otherwise a third of prediction's time."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from bioevent.text.sentence import Tree

# Scores [words + 1, words + 1] of each word taking each head, where 0 is the root, to heads [words + 1].
Search = Callable[[Any], Any]


def with_short_cut(search: Search) -> Search:
    """If the words' best heads form a tree with one root, as they nearly always do, no tree is better."""

    def best_tree(scores: Any) -> Any:
        heads = scores.argmax(axis=1)
        heads[0] = 0
        with suppress(ValueError):  # A cycle.
            if Tree(tuple((heads[1:] - 1).tolist()), labels=()).depths.count(0) == 1:
                return heads
        return search(scores)

    return best_tree


@cache
def install_short_cut() -> None:
    """Stanza has no setting for its search. A release that moves the function is merely slower."""
    from stanza.models.depparse import model

    if hasattr(model, "chuliu_edmonds_one_root"):
        model.chuliu_edmonds_one_root = with_short_cut(model.chuliu_edmonds_one_root)
