"""The rules of the GENIA 2011 evaluator, applied to normalised answers."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from bioevent.annotation.document import Document, Mention
from bioevent.scoring.items import Filler, Item, Node, align_mentions, read_items
from bioevent.scoring.matching import Matcher
from bioevent.scoring.normal_form import order_arguments, representatives, restrict
from bioevent.scoring.spans import Windows
from bioevent.scoring.verdicts import Verdicts

EVENT_TYPES = (
    "Gene_expression",
    "Transcription",
    "Protein_catabolism",
    "Phosphorylation",
    "Localization",
    "Binding",
    "Regulation",
    "Positive_regulation",
    "Negative_regulation",
)
MODIFICATION_TYPES = ("Negation", "Speculation")

# Sites and locations. They are never given in the task, but brat files cannot say so.
SECONDARY_ENTITY = "Entity"


def judge(gold: Document, answer: Document, task: int, approximate: bool) -> Verdicts:
    mentions = align_mentions(gold, answer)
    gold_table = representatives(gold, gold.mentions, is_gold=True)
    answer_table = gold_table | representatives(answer, mentions, is_gold=False)

    def rewrite_gold(event: Node) -> Node:
        return _substitute(_normalise(event, task), gold_table)

    def rewrite_answer(event: Node) -> Node:
        # The evaluator looks an answer's fillers up twice, which shows when Equivs form a chain.
        return _substitute(_substitute(_normalise(restrict(event), task), answer_table), answer_table)

    gold_items = _for_task(read_items(gold, gold.mentions, rewrite_gold, _merge_key), task)
    answer_items = _for_task(read_items(answer, mentions, rewrite_answer, _merge_key), task)
    windows = Windows(gold, is_space=lambda character: character == " ", enter_mentions=True)
    partners = GeniaMatcher(windows if approximate else None).partners(answer_items, gold_items)
    skipped = skips(gold, answer)
    left_out = {
        item
        for item in gold_items + answer_items
        if skipped or item.type not in (MODIFICATION_TYPES if item.is_modification else EVENT_TYPES)
    }
    return Verdicts.from_partners(gold_items, partners, uncounted=left_out | _surplus(partners))


def skips(gold: Document, answer: Document) -> bool:
    """The evaluator passes over a document with an empty `.a1`, wrong answers included.

    It never meets a system that finds entities itself, whose events on false ones must not go free.
    """
    return not gold.entities and not answer.entities


def unofficial_types(verdicts: Verdicts) -> set[str]:
    """The types in a document that are in no official total."""
    official = {"events": EVENT_TYPES, "modifications": MODIFICATION_TYPES}
    return {
        verdict.type
        for verdict in (*verdicts.gold.values(), *verdicts.answer.values())
        if verdict.kind in official and verdict.type not in official[verdict.kind]
    }


class GeniaMatcher(Matcher):
    """Given entities match by identity, other mentions by span, and arguments by position."""

    def mentions_match(self, answer: Mention, gold: Mention) -> bool:
        if _is_protein(answer) or _is_protein(gold):
            return answer == gold
        return answer.type == gold.type and self.spans_match(answer, gold)

    def mention_signature(self, mention: Mention) -> Hashable:
        return mention.id if _is_protein(mention) else mention.type

    def arguments_match(self, answer: Node, gold: Node, in_full: bool) -> bool:
        if not in_full:
            return self._agree(self.themes(answer), self.themes(gold))
        return _labels(answer) == _labels(gold) and self._agree(
            [slot.filler for slot in answer.slots], [slot.filler for slot in gold.slots]
        )

    def themes(self, event: Node) -> list[Filler]:
        """The arguments are cut off after the last Theme."""
        end = max((index for index, slot in enumerate(event.slots, 1) if slot.role == "Theme"), default=0)
        return [slot.filler for slot in event.slots[:end]]

    def _agree(self, answer: Sequence[Filler], gold: Sequence[Filler]) -> bool:
        return len(answer) == len(gold) and all(map(self.fillers_match, answer, gold))


def _is_protein(mention: Mention) -> bool:
    return mention.given and mention.type != SECONDARY_ENTITY


def _labels(event: Node) -> list[tuple[str, int]]:
    return [(slot.role, slot.number) for slot in event.slots]


def _normalise(event: Node, task: int) -> Node:
    slots = tuple(slot for slot in order_arguments(event) if task == 2 or not slot.is_secondary)
    return replace(event, slots=slots)


def _substitute(event: Node, table: Mapping[Mention, Mention]) -> Node:
    """Arguments are not sorted again afterwards, so an equivalent Theme can put a Binding out of order."""
    slots = (
        slot._replace(filler=table.get(slot.filler, slot.filler))
        if isinstance(slot.filler, Mention)
        else slot
        for slot in event.slots
    )
    return replace(event, slots=tuple(slots))


def _merge_key(event: Node) -> Hashable:
    return event.type, event.trigger.id, event.slots


def _for_task(items: Sequence[Item], task: int) -> list[Item]:
    return [item for item in items if task == 3 or not item.is_modification]


def _surplus(partners: Mapping[Item, Sequence[Item]]) -> set[Item]:
    """A type is credited with no more right answers than the gold items that they match."""
    found = {item for items in partners.values() for item in items}
    allowance = Counter((item.type, item.is_modification) for item in found)
    surplus = set()
    for answer, items in partners.items():
        if items:
            allowance[answer.type, answer.is_modification] -= 1
            if allowance[answer.type, answer.is_modification] < 0:
                surplus.add(answer)
    return surplus
