"""Entities, relations and the attributes of mentions. They match exactly, under any rules."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bioevent.annotation.document import Attribute, Document, Mention, Relation
from bioevent.scoring.counts import Kind
from bioevent.scoring.equivalents import families
from bioevent.scoring.items import UNORDERED_ROLES, attribute_name, identity, invalid
from bioevent.scoring.verdicts import Verdict, Verdicts
from bioevent.text.tokens import split_sentences


class _Claim(NamedTuple):
    """What an annotation says, without ids. Two of one kind and type match if their `content` is equal."""

    id: str
    type: str
    content: Hashable
    given: bool = False
    across_sentences: bool = False


def judge_entities(gold: Document, answer: Document) -> Verdicts:
    def claims(document: Document) -> list[_Claim]:
        return [_Claim(entity.id, entity.type, identity(entity)) for entity in document.entities]

    return _judge("entities", claims(gold), claims(answer))


def judge_attributes(gold: Document, answer: Document) -> Verdicts:
    def claims(document: Document) -> list[_Claim]:
        return [
            _Claim(attribute.id, attribute_name(attribute), identity(target), attribute.given)
            for attribute in document.select(Attribute)
            if (target := document.mentions.get(attribute.target))
        ]

    return _judge("attributes", claims(gold), claims(answer))


def judge_relations(gold: Document, answer: Document) -> Verdicts:
    if not gold.select(Relation) and not answer.select(Relation):
        return Verdicts({}, {})  # Most corpora have none, and need no sentences.
    starts, equivalents = sentence_starts(gold), families(gold)
    return _judge("relations", *([*_relations(side, starts, equivalents)] for side in (gold, answer)))


def has_own_entities(gold: Document, answer: Document) -> bool:
    """Whether the system found the answer's entities, rather than copying gold's."""
    if answer.raw or any(entity.confidence is not None for entity in answer.entities):
        return True
    return {*map(identity, answer.entities)} != {*map(identity, gold.entities)}


def has_entities_alone(documents: Sequence[Document]) -> bool:
    """Whether entities are all that there is to find."""
    return any(document.entities for document in documents) and not any(
        document.events or any(not a.given for a in (*document.select(Relation), *document.select(Attribute)))
        for document in documents
    )


def sentence_starts(document: Document) -> list[int]:
    """The offset of each sentence but the first."""
    return [sentence.spans[0].start for sentence in split_sentences(document)[1:]]


def sentences_spanned(relation: Relation, document: Document, starts: Sequence[int]) -> int:
    """1 for a relation within a sentence, 2 for one between neighbours, and so on."""
    places = [bisect_right(starts, mention.start) for mention in _anchors(relation, document)]
    return max(places) - min(places) + 1


def _anchors(relation: Relation, document: Document) -> Iterator[Mention]:
    """The mention of each argument. An event stands at its trigger."""
    for _, filler in relation.links:
        event = document.events.get(filler)
        if not (mention := document.mentions.get(event.trigger_id if event else filler)):
            cause = f"relation {relation.id} refers to {filler}, which is neither a mention nor an event"
            raise invalid(document, cause, f"define {filler} or remove the relation")
        yield mention


def _relations(
    document: Document, starts: Sequence[int], equivalents: Mapping[Hashable, int]
) -> Iterator[_Claim]:
    for relation in document.select(Relation):
        arguments = Counter(
            (
                argument.role if argument.role in UNORDERED_ROLES else argument.label,
                argument.filler_id in document.events,
                equivalents.get(identity(mention), identity(mention)),
            )
            for argument, mention in zip(relation.links, _anchors(relation, document), strict=True)
        )
        across = sentences_spanned(relation, document, starts) > 1
        yield _Claim(relation.id, relation.type, frozenset(arguments.items()), relation.given, across)


def _judge(kind: Kind, gold: Sequence[_Claim], answer: Sequence[_Claim]) -> Verdicts:
    """What was given gets no verdict, even in an answer whose format cannot mark it so."""
    given = {(claim.type, claim.content) for claim in gold if claim.given}
    gold, answer = (
        [claim for claim in side if not claim.given and (claim.type, claim.content) not in given]
        for side in (gold, answer)
    )

    def verdicts(own: Iterable[_Claim], other: Iterable[_Claim]) -> dict[str, Verdict]:
        offered = {(claim.type, claim.content) for claim in other}
        firsts: dict[Hashable, str] = {}
        return {
            claim.id: Verdict(
                claim.type,
                kind,
                matched=(claim.type, claim.content) in offered,
                counted=firsts.setdefault((claim.type, claim.content), claim.id) == claim.id,
                across_sentences=claim.across_sentences,
            )
            for claim in own
        }

    return Verdicts(verdicts(gold, answer), verdicts(answer, gold))
