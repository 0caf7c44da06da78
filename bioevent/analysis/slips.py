"""Ranks slips, or likely annotation errors: confident held-out answers that gold contradicts."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from bioevent.analysis.errors import INNER_EVENT, SPURIOUS_TRIGGER, TRIGGER_SPAN, classify_errors, overlap
from bioevent.annotation.document import Document, Event, Relation
from bioevent.annotation.threshold import without
from bioevent.scoring.items import anchor, identity
from bioevent.scoring.scorer import Scorer


class Slip(NamedTuple):
    """`answer` is the model's annotation. `gold` is the one in `document` that conflicts with it, if any."""

    document: Document
    gold: Event | Relation | None
    answer: Event | Relation

    @property
    def confidence(self) -> float:
        return self.answer.confidence or 0.0


def find_slips(pairs: Iterable[tuple[Document, Document]], scorer: Scorer) -> list[Slip]:
    """Each pair is gold and its answer. The likeliest slip comes first, and no gold comes twice."""
    slips = [slip for gold, answer in pairs for slip in _disagreements(gold, answer, scorer)]
    distinct: dict[int, Slip] = {}
    for slip in sorted(filterfalse(_only_omits_arguments, slips), key=_likelihood, reverse=True):
        distinct.setdefault(id(slip.gold or slip.answer), slip)
    return list(distinct.values())


def _disagreements(gold: Document, answer: Document, scorer: Scorer) -> Iterator[Slip]:
    # An answer is out of date if one of its entities has been corrected since the run.
    mentions = {identity(mention) for mention in gold.mentions.values()}
    answer = without(answer, [entity for entity in answer.entities if identity(entity) not in mentions])
    verdicts = scorer.judge(gold, answer)
    errors = classify_errors(gold, answer, verdicts)

    missed_events = [gold.events[id] for id in errors.missed]
    for id, cause in errors.spurious.items():
        # A wrong inner event is listed by itself, and the width of a trigger is seldom a slip.
        if cause not in (INNER_EVENT, TRIGGER_SPAN):
            event = answer.events[id]
            rivals = [
                e for e in missed_events if cause != SPURIOUS_TRIGGER and overlap(e.trigger, event.trigger)
            ]
            yield Slip(gold, max(rivals, key=lambda e: _shared_arguments(e, event), default=None), event)

    missed_relations, spurious_relations = (
        [r for r in side.relations.values() if (v := by_id.get(r.id)) and v.counted and not v.matched]
        for side, by_id in ((gold, verdicts.gold), (answer, verdicts.answer))
    )
    for relation in spurious_relations:
        # Similar relations share both arguments, or else the type and one argument.
        similar = [
            r for r in missed_relations if _shared_arguments(r, relation) + (r.type == relation.type) > 1
        ]
        yield Slip(gold, max(similar, key=lambda r: _shared_arguments(r, relation), default=None), relation)


def _only_omits_arguments(slip: Slip) -> bool:
    """Whether the answer only lacks some of gold's arguments. Its confidence says nothing about those."""
    if not slip.gold or slip.gold.type != slip.answer.type:
        return False
    gold, answer = (
        {(role, anchor(filler).spans) for role, filler in side.arguments} for side in (slip.gold, slip.answer)
    )
    return answer < gold


def _likelihood(slip: Slip) -> float:
    """The confidence, halved unless gold differs only in its type or only in who fills its arguments."""
    _, gold, answer = slip
    is_close = (
        gold is not None
        and len(gold.links) == len(answer.links)
        and (gold.type == answer.type or _shared_arguments(gold, answer) == len(gold.links))
    )
    return slip.confidence if is_close else slip.confidence / 2


def _shared_arguments(gold: Event | Relation, answer: Event | Relation) -> int:
    """How many fillers both have, in any role."""
    first, second = ({anchor(filler).spans for _, filler in side.arguments} for side in (gold, answer))
    return len(first & second)
