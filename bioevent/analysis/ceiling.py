"""The best score that any model could get: that of gold, encoded as training targets and decoded again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bioevent.annotation.document import Document, Event
from bioevent.annotation.schema import Schema
from bioevent.scoring.report import Report
from bioevent.scoring.scorer import Scorer
from bioevent.scoring.verdicts import Verdicts
from bioevent.tasks.events.decoding import decode
from bioevent.tasks.events.encoding import Anchors, encode
from bioevent.text.tokens import split_sentences


@dataclass(frozen=True)
class Ceiling:
    """`lost` counts the gold events that do not come back, by cause."""

    report: Report
    lost: Counter[str]


def find_ceiling(gold: Sequence[Document], schema: Schema, scorer: Scorer) -> Ceiling:
    answers = {}
    lost: Counter[str] = Counter()
    for document in gold:
        sentences = split_sentences(document)
        answers[document.id] = decode(document, encode(document, sentences, schema), schema)
        verdicts, anchors = scorer.judge(document, answers[document.id]), Anchors(document, sentences)
        for event in document.events.values():
            if (verdict := verdicts.gold.get(event.id)) and verdict.counted and not verdict.matched:
                lost[_cause(event, anchors, verdicts, schema)] += 1
    return Ceiling(scorer.score(gold, answers), lost)


def _cause(event: Event, anchors: Anchors, verdicts: Verdicts, schema: Schema) -> str:
    trigger = anchors.find(event.id)
    fillers = [(link, trigger and anchors.find_filler(link.filler_id, trigger[0])) for link in event.links]
    if not trigger or not all(node for _, node in fillers):
        return "an argument is in another sentence"
    if event.type not in schema.event_types or not all(
        node and schema.allows(event.type, schema.event_types[event.type].role_of(argument), node.type)
        for argument, node in fillers
    ):
        return "the training documents lack its type, or such an argument"
    if any((inner := verdicts.gold.get(argument.filler_id)) and not inner.matched for argument, _ in fillers):
        return "one of its argument events is lost"
    mentions = map(event.document.mentions.get, event.referenced_ids)
    if any(m and not m.given and anchors.extent(m.id, trigger[0]) != (m.start, m.end) for m in mentions):
        return "its trigger or site is part of a word or of an entity"
    return "its arguments cannot be regrouped from pairs of a trigger and an argument"
