"""Names the first cause of each missed or spurious event, and counts the confusions of trigger types."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from bioevent.annotation.document import Document, Mention
from bioevent.scoring.items import Filler, Node, Slot, identity
from bioevent.scoring.matching import Matcher
from bioevent.scoring.normal_form import MALFORMED
from bioevent.scoring.verdicts import Verdicts
from bioevent.text.tokens import sentence_starts

Part = TypeVar("Part")

ACROSS_SENTENCES = "across sentences"
MISSED_TRIGGER = "missed trigger"
SPURIOUS_TRIGGER = "spurious trigger"
WRONG_TYPE = "wrong type"
TRIGGER_SPAN = "trigger span"
WRONG_ARGUMENT = "wrong argument"
INNER_EVENT = "inner event"
WRONG_GROUPING = "wrong grouping"

# Each cause with its meaning, from the trigger to the arguments.
CAUSES = {
    ACROSS_SENTENCES: "an argument is in another sentence",
    MISSED_TRIGGER: "no such trigger was predicted there",
    SPURIOUS_TRIGGER: "gold has no such trigger there",
    WRONG_TYPE: "gold and the prediction give the trigger different types",
    TRIGGER_SPAN: "the triggers overlap, but differ by more than the scorer allows",
    WRONG_ARGUMENT: "the trigger matches, but an argument is missing, extra or different",
    INNER_EVENT: "an event that it takes as an argument is itself wrong",
    WRONG_GROUPING: "the trigger has the right arguments, shared out among the wrong events",
}


class Errors(NamedTuple):
    """Event ids to a key of `CAUSES`, for every event that counts against the score."""

    missed: dict[str, str]
    spurious: dict[str, str]


def classify_errors(gold: Document, answer: Document, verdicts: Verdicts) -> Errors:
    """`verdicts` are those of `Scorer.judge` for the same two documents."""
    assert verdicts.matching
    matcher, gold_events, answer_events = verdicts.matching
    sides = ((gold_events, verdicts.gold), (answer_events, verdicts.answer))
    unmatched = {event for events, by_id in sides for id, event in events.items() if not by_id[id].matched}
    gold_side = _Side(
        matcher, True, [*gold_events.values()], [*answer_events.values()], unmatched, sentence_starts(gold)
    )
    return Errors(
        *(
            {id: side.cause(e) for id, e in events.items() if by_id[id].counted and not by_id[id].matched}
            for side, (events, by_id) in zip((gold_side, gold_side.opposite()), sides, strict=True)
        )
    )


def trigger_confusions(gold: Document, answer: Document) -> Counter[tuple[str | None, str | None]]:
    """Triggers by gold type and predicted type. None stands for no trigger there.

    Triggers pair off one to one where they overlap, those of the same type first.
    """
    gold_triggers, predicted = (
        list({identity(event.trigger): event.trigger for event in side.events.values()}.values())
        for side in (gold, answer)
    )
    confusions: Counter[tuple[str | None, str | None]] = Counter()
    for same_type in (True, False):
        for trigger in list(gold_triggers):
            candidates = (
                m for m in predicted if overlap(trigger, m) and (m.type == trigger.type) == same_type
            )
            if match := next(candidates, None):
                confusions[trigger.type, match.type] += 1
                gold_triggers.remove(trigger)
                predicted.remove(match)
    confusions.update((trigger.type, None) for trigger in gold_triggers)
    confusions.update((None, trigger.type) for trigger in predicted)
    return confusions


@dataclass(frozen=True)
class _Side:
    """The `events` of gold or of the answer, facing the `others` of the other side."""

    matcher: Matcher
    is_gold: bool
    events: Sequence[Node]
    others: Sequence[Node]
    unmatched: Set[Node]  # of both sides
    sentence_starts: Sequence[int]

    def opposite(self) -> "_Side":
        return replace(self, is_gold=not self.is_gold, events=self.others, others=self.events)

    def cause(self, event: Node) -> str:
        """The class of one of `events` that the scorer matched with none of `others`."""
        overlapping = [other for other in self.others if overlap(event.trigger, other.trigger)]
        # An error on the other side with the very same arguments can differ only in its trigger.
        twins = (other for other in overlapping if other in self.unmatched)
        if types := {
            t.type for t in twins if self.matcher.arguments_match(*self._pair(event, t), in_full=True)
        }:
            return TRIGGER_SPAN if event.type in types else WRONG_TYPE
        # Approximate matching reaches the next word, unless that is a trigger which both sides agree on.
        rivals = [
            other
            for other in self.others
            if self._same_trigger(event, other)
            and (other in overlapping or other.type not in _types_at(other.trigger, self.events))
        ]
        lacking = [s for s in self._lacking(event, rivals + overlapping) if s.filler is not MALFORMED]
        if any(self._sentence(slot.filler) != self._sentence(event) for slot in lacking):
            return ACROSS_SENTENCES
        if rivals:
            return self._argument_cause(event, rivals)
        # A word can trigger two types. One that both sides have there was not taken for this one.
        shared_types = _types_at(event.trigger, self.events) - {event.type}
        if not (types := {other.type for other in overlapping} - shared_types):
            return MISSED_TRIGGER if self.is_gold else SPURIOUS_TRIGGER
        return TRIGGER_SPAN if event.type in types else WRONG_TYPE

    def _argument_cause(self, event: Node, rivals: Sequence[Node]) -> str:
        if lacking := self._lacking(event, rivals):
            return INNER_EVENT if all(self._is_wrong_inside(s, rivals) for s in lacking) else WRONG_ARGUMENT
        # Every argument was found, so the rivals that hold them have one too many, or group them otherwise.
        holders = [r for r in rivals if not event.slots or len(self._lacking(event, [r])) < len(event.slots)]
        siblings = [e for e in self.events if (e.type, e.trigger) == (event.type, event.trigger)]
        has_extra = any(self.opposite()._lacking(holder, siblings) for holder in holders)
        return WRONG_ARGUMENT if has_extra or not event.slots else WRONG_GROUPING

    def _is_wrong_inside(self, slot: Slot, rivals: Iterable[Node]) -> bool:
        """Whether a rival has an event at this argument's place, and nothing matches the argument itself."""
        inner = slot.filler
        if not isinstance(inner, Node) or any(self._same_filler(inner, other) for other in self.others):
            return False
        return any(
            self._same_trigger(inner, other) or overlap(inner.trigger, other.trigger)
            for other in _fillers(rivals, slot.role)
            if isinstance(other, Node)
        )

    def _lacking(self, event: Node, rivals: Sequence[Node]) -> list[Slot]:
        """The event's arguments that none of the rivals has."""
        return [
            slot
            for slot in event.slots
            if not any(self._same_filler(slot.filler, other) for other in _fillers(rivals, slot.role))
        ]

    def _pair(self, own: Part, other: Part) -> tuple[Part, Part]:
        """The answer's, then gold's. The matcher is not symmetric: it widens only gold's spans."""
        return (other, own) if self.is_gold else (own, other)

    def _same_trigger(self, event: Node, other: Node) -> bool:
        return event.type == other.type and self.matcher.spans_match(
            *self._pair(event.trigger, other.trigger)
        )

    def _same_filler(self, filler: Filler, other: Filler) -> bool:
        return self.matcher.fillers_match(*self._pair(filler, other))

    def _sentence(self, filler: Filler) -> int:
        return bisect_right(
            self.sentence_starts, (filler.trigger if isinstance(filler, Node) else filler).start
        )


def _types_at(trigger: Mention, events: Iterable[Node]) -> set[str]:
    return {event.type for event in events if overlap(trigger, event.trigger)}


def _fillers(events: Iterable[Node], role: str) -> Iterator[Filler]:
    return (slot.filler for event in events for slot in event.slots if slot.role == role)


def overlap(first: Mention, second: Mention) -> bool:
    return first.start < second.end and second.start < first.end
