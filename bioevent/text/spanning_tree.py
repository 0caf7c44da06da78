"""A short cut through Stanza's search for the best tree, which is otherwise a third of its time."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

# Scores [words + 1, words + 1] of each word taking each head, where 0 is the root, to heads [words + 1].
Search = Callable[[Any], Any]


def with_short_cut(search: Search) -> Search:
    """Tries the quicker search that allows several roots first. If its tree has only one, it is the best."""
    from stanza.models.common.chuliu_edmonds import chuliu_edmonds

    def best_tree(scores: Any) -> Any:
        heads = chuliu_edmonds(scores.astype("float64"))  # It changes the scores, so it gets a copy.
        return heads if (heads[1:] == 0).sum() == 1 else search(scores)

    return best_tree


@cache
def install_short_cut() -> None:
    """Stanza has no setting for its search. A release that moves its functions is merely slower."""
    from stanza.models.depparse import model

    with suppress(ImportError, AttributeError):
        model.chuliu_edmonds_one_root = with_short_cut(model.chuliu_edmonds_one_root)
