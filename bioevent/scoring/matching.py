"""The recursive matching of events that the genia and general rules share."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Sequence

from bioevent.annotation.document import Mention
from bioevent.scoring.items import Filler, Item, Node
from bioevent.scoring.spans import Windows


class Matcher(ABC):
    """Compares the items of one document. Matching is approximate with `windows` and strict without.

    An event item must match in full. So must a nested or modified event under strict matching;
    under approximate matching its Themes are enough.
    """

    def __init__(self, windows: Windows | None) -> None:
        self.windows = windows
        self.nested_in_full = windows is None
        # Events can share fillers, so without these the work would grow exponentially with nesting.
        self._matches: dict[tuple[Node, Node, bool], bool] = {}
        self._signatures: dict[tuple[Node, bool], int] = {}

    @abstractmethod
    def mentions_match(self, answer: Mention, gold: Mention) -> bool: ...

    @abstractmethod
    def mention_signature(self, mention: Mention) -> Hashable:
        """Equal for any two mentions that match."""

    @abstractmethod
    def arguments_match(self, answer: Node, gold: Node, in_full: bool) -> bool: ...

    @abstractmethod
    def themes(self, event: Node) -> list[Filler]:
        """The fillers that count when an event need not match in full."""

    def compared_fillers(self, event: Node, in_full: bool) -> list[Filler]:
        return [slot.filler for slot in event.slots] if in_full else self.themes(event)

    def find_matches(self, answers: Sequence[Item], gold: Sequence[Item]) -> dict[Item, list[Item]]:
        """For each answer, every gold item that it matches, in gold's order."""
        candidates: defaultdict[Hashable, list[Item]] = defaultdict(list)
        for answer in sorted(answers, key=_trigger_start):
            candidates[self.item_signature(answer)].append(answer)

        matches: dict[Item, list[Item]] = {answer: [] for answer in answers}
        for item in gold:
            similar = candidates[self.item_signature(item)]
            trigger = item.event.trigger
            spans = self.windows.around(trigger) if self.windows else trigger.spans
            first = bisect_left(similar, min(span.start for span in spans), key=_trigger_start)
            last = bisect_right(similar, max(span.end for span in spans), key=_trigger_start)
            for answer in similar[first:last]:
                if self.items_match(answer, item):
                    matches[answer].append(item)
        return matches

    def items_match(self, answer: Item, gold: Item) -> bool:
        if (answer.type, answer.is_modification) != (gold.type, gold.is_modification):
            return False
        return self._events_match(answer.event, gold.event, self._in_full(gold))

    def fillers_match(self, answer: Filler, gold: Filler) -> bool:
        if isinstance(answer, Node):
            return isinstance(gold, Node) and self._events_match(answer, gold, self.nested_in_full)
        return isinstance(gold, Mention) and self.mentions_match(answer, gold)

    def spans_match(self, answer: Mention, gold: Mention) -> bool:
        if self.windows:
            return self.windows.contains(answer, gold)
        return sorted(answer.spans) == sorted(gold.spans)

    def item_signature(self, item: Item) -> Hashable:
        """A key for looking up candidates: equal for any two items that match, and seldom for others."""
        return item.type, item.is_modification, self._event_signature(item.event, self._in_full(item))

    def filler_signature(self, filler: Filler) -> Hashable:
        if isinstance(filler, Node):
            return self._event_signature(filler, self.nested_in_full)
        return self.mention_signature(filler)

    def _in_full(self, item: Item) -> bool:
        return self.nested_in_full or not item.is_modification

    def _events_match(self, answer: Node, gold: Node, in_full: bool) -> bool:
        key = answer, gold, in_full
        if key not in self._matches:
            self._matches[key] = (
                answer.type == gold.type
                and self.spans_match(answer.trigger, gold.trigger)
                and self.arguments_match(answer, gold, in_full)
            )
        return self._matches[key]

    def _event_signature(self, event: Node, in_full: bool) -> int:
        key = event, in_full
        if key not in self._signatures:
            fillers = self.compared_fillers(event, in_full)
            place = None if self.windows else frozenset(event.trigger.spans)
            self._signatures[key] = hash((event.type, place, frozenset(map(self.filler_signature, fillers))))
        return self._signatures[key]


def _trigger_start(item: Item) -> int:
    return item.event.trigger.start
