"""Why events are missed or spurious, by the first thing that went amiss, and which triggers are confused."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bioevent.annotation.document import Document, Event, Link, Mention
from bioevent.scoring.exact import sentence_starts
from bioevent.scoring.items import identity, is_secondary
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

    def classify(own: Document, other: Document, judged: Mapping[str, Verdict], alone: str) -> dict[str, str]:
        wrong = {id for id in own.events if id in judged and not judged[id].matched}
        return {
            id: _classify(event, own, other, starts, wrong) or alone
            for id, event in own.events.items()
            if id in wrong and judged[id].counted
        }

    return Errors(
        classify(gold, answer, verdicts.gold, MISSED_TRIGGER),
        classify(answer, gold, verdicts.answer, SPURIOUS_TRIGGER),
    )


def trigger_confusions(gold: Document, answer: Document) -> Counter[tuple[str | None, str | None]]:
    """Triggers by gold type and predicted type. None stands for no trigger there.

    Triggers pair off one to one where they overlap, those of the same type first.
    """
    wanted, found = (
        list({identity(mention): mention for mention in (_mention(side, id) for id in side.events)}.values())
        for side in (gold, answer)
    )
    confusions: Counter[tuple[str | None, str | None]] = Counter()
    for same_type in (True, False):
        for trigger in list(wanted):
            rivals = (m for m in found if _overlap(trigger, m) and (m.type == trigger.type) == same_type)
            if rival := next(rivals, None):
                confusions[trigger.type, rival.type] += 1
                wanted.remove(trigger)
                found.remove(rival)
    confusions.update((trigger.type, None) for trigger in wanted)
    confusions.update((None, trigger.type) for trigger in found)
    return confusions


def _classify(
    event: Event, own: Document, other: Document, starts: Sequence[int], wrong: set[str]
) -> str | None:
    """None if the other side has no trigger there."""
    trigger, arguments = event.trigger, _core([event])
    sentence = bisect_right(starts, trigger.start)
    if any(bisect_right(starts, _mention(own, filler).start) != sentence for _, filler in arguments):
        return ACROSS_SENTENCES
    rivals = [rival for rival in other.events.values() if _overlap(trigger, rival.trigger)]
    if not rivals:
        return None
    if not (rivals := [rival for rival in rivals if rival.type == event.type]):
        return WRONG_TYPE
    if not _covered(arguments, own, _core(rivals), other):
        return WRONG_ARGUMENT
    if any(filler in wrong for _, filler in arguments):
        return INNER_EVENT
    if any(
        _covered(arguments, own, theirs, other) and _covered(theirs, other, arguments, own)
        for theirs in (_core([rival]) for rival in rivals)
    ):
        # The same arguments in the same group: what differs is below them, or is a site or a location.
        return INNER_EVENT if any(filler in own.events for _, filler in arguments) else WRONG_ARGUMENT
    mates = [mate for mate in own.events.values() if mate.trigger_id == event.trigger_id]
    return WRONG_GROUPING if _covered(_core(rivals), other, _core(mates), own) else WRONG_ARGUMENT


def _core(events: Iterable[Event]) -> list[Link]:
    return [argument for event in events for argument in event.links if not is_secondary(argument.role)]


def _covered(wanted: Iterable[Link], own: Document, offered: Sequence[Link], other: Document) -> bool:
    def agree(ours: Mention, theirs: Mention) -> bool:
        return identity(ours) == identity(theirs) if ours.given or theirs.given else _overlap(ours, theirs)

    return all(
        any(
            a.role == b.role and agree(_mention(own, a.filler_id), _mention(other, b.filler_id))
            for b in offered
        )
        for a in wanted
    )


def _mention(document: Document, id: str) -> Mention:
    """An event stands at its trigger."""
    return document.mentions[document.events[id].trigger_id if id in document.events else id]


def _overlap(one: Mention, other: Mention) -> bool:
    return one.start < other.end and other.start < one.end
