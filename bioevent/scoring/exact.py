"""Scores entities, relations and the attributes of mentions, which must match exactly under any rules."""

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from bioevent.annotation.document import Attribute, Document, Event, Relation
from bioevent.annotation.given import answer_kinds
from bioevent.annotation.threshold import without
from bioevent.scoring.counts import Kind
from bioevent.scoring.items import UNORDERED_ROLES, anchor, equivalence_groups, identity, invalid
from bioevent.scoring.verdicts import Verdict, Verdicts
from bioevent.text.tokens import sentence_starts

log = logging.getLogger(__name__)


class _Comparable(NamedTuple):
    """An annotation reduced for matching. Two match if their `type` and `content` are equal."""

    id: str
    type: str
    content: Hashable
    given: bool = False
    across_sentences: bool = False


def judge_entities(gold: Document, answer: Document) -> Verdicts:
    def comparables(document: Document) -> list[_Comparable]:
        return [_Comparable(entity.id, entity.type, identity(entity)) for entity in document.entities]

    return _judge("entities", comparables(gold), comparables(answer))


def judge_attributes(gold: Document, answer: Document) -> Verdicts:
    def comparables(document: Document) -> list[_Comparable]:
        return [
            _Comparable(attribute.id, str(attribute), identity(target), attribute.given)
            for attribute in document.select(Attribute)
            if (target := document.mentions.get(attribute.target))
        ]

    return _judge("attributes", comparables(gold), comparables(answer))


def judge_relations(gold: Document, answer: Document) -> Verdicts:
    if not gold.relations and not answer.relations:
        return Verdicts({}, {})  # Most corpora have none, and need no sentences.
    starts, groups = sentence_starts(gold), equivalence_groups(gold, identity)

    def comparable(relation: Relation) -> _Comparable:
        across = sentences_spanned(relation, starts) > 1
        arguments: Counter[Hashable] = Counter()
        for link, (_, filler) in zip(relation.links, relation.arguments, strict=True):
            role, key = link.role if link.role in UNORDERED_ROLES else link.label, identity(anchor(filler))
            arguments[role, isinstance(filler, Event), groups.get(key, key)] += 1
        return _Comparable(relation.id, relation.type, frozenset(arguments.items()), relation.given, across)

    return _judge("relations", *([*map(comparable, side.relations.values())] for side in (gold, answer)))


def found_entities(gold: Document, answer: Document) -> bool:
    """Whether the system found the answer's entities, rather than copying gold's."""
    if answer.raw or any(entity.confidence is not None for entity in answer.entities):
        return True
    return {*map(identity, answer.entities)} != {*map(identity, gold.entities)}


def comparable_answers(gold: Sequence[Document], answers: dict[str, Document]) -> dict[str, Document]:
    """A corpus of relations says nothing of events, so a model's are left out rather than wrong."""
    kinds = answer_kinds(gold)
    if "events" in kinds or "relations" not in kinds or not any(answer.events for answer in answers.values()):
        return answers
    log.info("Gold has relations and no events, so the model's events are not scored.")
    return {id: without(answer, answer.events.values()) for id, answer in answers.items()}


def sentences_spanned(relation: Relation, starts: Sequence[int]) -> int:
    """1 for a relation within a sentence, 2 for one between neighbours, and so on."""
    try:
        sentences = [bisect_right(starts, anchor(filler).start) for _, filler in relation.arguments]
    except KeyError as error:
        cause = f"relation {relation.id} refers to {error.args[0]}, which is neither a mention nor an event"
        raise invalid(relation.document, cause, f"define {error.args[0]} or remove the relation") from None
    return max(sentences) - min(sentences) + 1


def _judge(kind: Kind, gold: Sequence[_Comparable], answer: Sequence[_Comparable]) -> Verdicts:
    """What was given gets no verdict, even in an answer whose format cannot mark it so."""
    given = {(item.type, item.content) for item in gold if item.given}

    def verdicts(items: Sequence[_Comparable], opposite: Sequence[_Comparable]) -> dict[str, Verdict]:
        matchable = {(item.type, item.content) for item in opposite if not item.given}
        seen, by_id = set(), {}
        for item in items:
            if not item.given and (key := (item.type, item.content)) not in given:
                by_id[item.id] = Verdict(
                    item.type, kind, key in matchable, key not in seen, item.across_sentences
                )
                seen.add(key)
        return by_id

    return Verdicts(verdicts(gold, answer), verdicts(answer, gold))
