"""A sentence of a document, with its tags and its dependency tree once it is parsed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bioevent.annotation.document import Mention, Span

ROOT = -1
# For prediction. Training has its own setting.
BATCH_TOKENS = 2000


@dataclass(frozen=True)
class Tree:
    """For each token, the index of its head (`ROOT` for the root) and the label of that dependency."""

    heads: tuple[int, ...]
    labels: tuple[str, ...]

    @cached_property
    def depths(self) -> tuple[int, ...]:
        """Steps from each token up to the root. Raises ValueError if the heads form a cycle."""
        depths = []
        for head in self.heads:
            depth = 0
            while head != ROOT:
                head, depth = self.heads[head], depth + 1
                if depth > len(self.heads):
                    raise ValueError("the heads form a cycle")
            depths.append(depth)
        return tuple(depths)

    @cached_property
    def heights(self) -> tuple[int, ...]:
        """Steps from each token down to its furthest leaf."""
        heights = [0] * len(self.heads)
        for token in sorted(range(len(heights)), key=self.depths.__getitem__, reverse=True):
            if (head := self.heads[token]) != ROOT:
                heights[head] = max(heights[head], heights[token] + 1)
        return tuple(heights)

    def path(self, first: int, last: int) -> tuple[list[int], list[int]]:
        """The tokens whose dependencies lead up from `first`, and those that then lead down to `last`."""
        climb, descent = [], []
        while first != last:
            if self.depths[first] >= self.depths[last]:
                climb.append(first)
                first = self.heads[first]
            else:
                descent.append(last)
                last = self.heads[last]
        return climb, descent[::-1]


@dataclass(frozen=True)
class Sentence:
    """`spans` are character offsets in the document; `entities` pairs each given mention with one token.

    That token is the whole mention, or only its end if the mention holds another or is a passage.
    """

    spans: tuple[Span, ...]
    words: tuple[str, ...]
    entities: tuple[tuple[int, Mention], ...] = ()
    tags: tuple[str, ...] | None = None
    tree: Tree | None = None

    @property
    def span(self) -> Span:
        return Span(self.spans[0].start, self.spans[-1].end)

    def __len__(self) -> int:
        return len(self.words)


def batches_by_length(
    lengths: Sequence[int],
    max_tokens: int = BATCH_TOKENS,
    order: Iterable[int] | None = None,
    counts: Sequence[int] | None = None,
) -> Iterator[list[int]]:
    """The indices of sentences of like length, with at most `max_tokens` after padding. Ties keep `order`.

    With `counts`, each index stands for that many sentences, and its length is that of the longest.
    """
    batch, rows = list[int](), 0
    for index in sorted(range(len(lengths)) if order is None else order, key=lengths.__getitem__):
        count = counts[index] if counts else 1
        if batch and (rows + count) * lengths[index] > max_tokens:
            yield batch
            batch, rows = [], 0
        batch.append(index)
        rows += count
    if batch:
        yield batch
