"""Names the first cause of each missed or spurious event, and counts the confusions of trigger types."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bioevent.annotation.document import Argument, Document, Event, Mention
from bioevent.scoring.exact import sentence_starts
from bioevent.scoring.items import anchor, identity, is_secondary
from bioevent.scoring.verdicts import Verdict, Verdicts

ACROSS_SENTENCES = "across sentences"
MISSED_TRIGGER = "missed trigger"
SPURIOUS_TRIGGER = "spurious trigger"
WRONG_TYPE = "wrong type"
WRONG_ARGUMENT = "wrong argument"
INNER_EVENT = "inner event"
WRONG_GROUPING = "wrong grouping"

# In the order in which they are tried, with what each means.
CLASSES = {
    ACROSS_SENTENCES: "an argument is in another sentence",
    MISSED_TRIGGER: "no answer has a trigger there",
    SPURIOUS_TRIGGER: "gold has no trigger there",
    WRONG_TYPE: "the trigger has another type on the other side",
    WRONG_ARGUMENT: "the trigger has other arguments on the other side",
    INNER_EVENT: "an event that it takes is wrong",
    WRONG_GROUPING: "the trigger has the right arguments, shared out among the wrong events",
}


class Errors(NamedTuple):
    """Event ids to a key of `CLASSES`, for every event that counts against the score."""

    missed: dict[str, str]
    spurious: dict[str, str]


def classify_errors(gold: Document, answer: Document, verdicts: Verdicts) -> Errors:
    """`verdicts` are those of `Scorer.judge` for the same two documents."""
    starts = sentence_starts(gold)

    def classify(
        side: Document, other: Document, by_id: Mapping[str, Verdict], default: str
    ) -> dict[str, str]:
        wrong = {id for id in side.events if id in by_id and not by_id[id].matched}
        counted = (event for id, event in side.events.items() if id in wrong and by_id[id].counted)
        return {event.id: _classify(event, other, starts, wrong) or default for event in counted}

    return Errors(
        classify(gold, answer, verdicts.gold, MISSED_TRIGGER),
        classify(answer, gold, verdicts.answer, SPURIOUS_TRIGGER),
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
                m for m in predicted if _overlap(trigger, m) and (m.type == trigger.type) == same_type
            )
            if match := next(candidates, None):
                confusions[trigger.type, match.type] += 1
                gold_triggers.remove(trigger)
                predicted.remove(match)
    confusions.update((trigger.type, None) for trigger in gold_triggers)
    confusions.update((None, trigger.type) for trigger in predicted)
    return confusions


def _classify(event: Event, other: Document, starts: Sequence[int], wrong_ids: set[str]) -> str | None:
    """The class of an event that nothing in `other` matches. None if `other` has no trigger there."""
    trigger, arguments = event.trigger, _core_arguments([event])
    sentence = bisect_right(starts, trigger.start)
    if any(bisect_right(starts, anchor(filler).start) != sentence for _, filler in arguments):
        return ACROSS_SENTENCES
    if not (candidates := [e for e in other.events.values() if _overlap(trigger, e.trigger)]):
        return None
    if not (candidates := [e for e in candidates if e.type == event.type]):
        return WRONG_TYPE
    if not _is_subset(arguments, _core_arguments(candidates)):
        return WRONG_ARGUMENT
    if any(filler.id in wrong_ids for _, filler in arguments):
        return INNER_EVENT
    groups = (_core_arguments([candidate]) for candidate in candidates)
    if any(_is_subset(arguments, group) and _is_subset(group, arguments) for group in groups):
        # The core arguments agree, so the difference is inside a nested event, or in a site or location.
        return INNER_EVENT if any(isinstance(filler, Event) for _, filler in arguments) else WRONG_ARGUMENT
    on_trigger = _core_arguments(e for e in event.document.events.values() if e.trigger_id == trigger.id)
    return WRONG_GROUPING if _is_subset(_core_arguments(candidates), on_trigger) else WRONG_ARGUMENT


def _core_arguments(events: Iterable[Event]) -> list[Argument]:
    """Without sites and locations, and without the numbers of roles."""
    pairs = (pair for event in events for pair in zip(event.links, event.arguments, strict=True))
    return [Argument(link.role, filler) for link, (_, filler) in pairs if not is_secondary(link.role)]


def _is_subset(arguments: Iterable[Argument], others: Sequence[Argument]) -> bool:
    """Given entities must be the same, and other fillers need only overlap."""

    def agree(a: Mention, b: Mention) -> bool:
        return identity(a) == identity(b) if a.given or b.given else _overlap(a, b)

    return all(
        any(a.role == b.role and agree(anchor(a.filler), anchor(b.filler)) for b in others) for a in arguments
    )


def _overlap(first: Mention, second: Mention) -> bool:
    return first.start < second.end and second.start < first.end
