"""The rules of the GENIA 2011 evaluator, applied to normalised answers."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from bioevent.annotation.document import Document, Mention
from bioevent.scoring.items import Filler, Item, Node, Slot, align_mentions, is_secondary, read_items
from bioevent.scoring.matching import Matcher
from bioevent.scoring.normal_form import apply_normaliser_losses, order_arguments, representatives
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
        return _substitute(
            _substitute(_normalise(apply_normaliser_losses(event), task), answer_table), answer_table
        )

    gold_items, answer_items = (
        [item for item in read_items(*side, _merge_key) if task == 3 or not item.is_modification]
        for side in ((gold, gold.mentions, rewrite_gold), (answer, mentions, rewrite_answer))
    )
    windows = Windows(gold, is_space=lambda character: character == " ", enter_mentions=True)
    matcher = GeniaMatcher(windows if approximate else None)
    matches = matcher.find_matches(answer_items, gold_items)
    skipped = skips(gold, answer)
    left_out = {
        item
        for item in gold_items + answer_items
        if skipped or item.type not in (MODIFICATION_TYPES if item.is_modification else EVENT_TYPES)
    }
    return Verdicts.from_matches(matcher, gold_items, matches, uncounted=left_out | _surplus(matches))


def skips(gold: Document, answer: Document) -> bool:
    """The evaluator passes over a document with an empty `.a1`, wrong answers included.

    We do so only if the answer has no entities either, so that events on false entities count as wrong.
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
        if in_full and [slot[:2] for slot in answer.slots] != [slot[:2] for slot in gold.slots]:
            return False  # Their roles or numbers differ.
        fillers, gold_fillers = self.compared_fillers(answer, in_full), self.compared_fillers(gold, in_full)
        return len(fillers) == len(gold_fillers) and all(map(self.fillers_match, fillers, gold_fillers))

    def themes(self, event: Node) -> list[Filler]:
        """The arguments are cut off after the last Theme."""
        end = max((index for index, slot in enumerate(event.slots, 1) if slot.role == "Theme"), default=0)
        return [slot.filler for slot in event.slots[:end]]


def _is_protein(mention: Mention) -> bool:
    return mention.given and mention.type != SECONDARY_ENTITY


def _normalise(event: Node, task: int) -> Node:
    slots = tuple(slot for slot in order_arguments(event) if task == 2 or not is_secondary(slot.role))
    return replace(event, slots=slots)


def _substitute(event: Node, table: Mapping[Any, Mention]) -> Node:
    """Replaces equivalent mentions. Arguments are not sorted again, so a Binding can end up out of order."""
    slots = (Slot(role, number, table.get(filler, filler)) for role, number, filler in event.slots)
    return replace(event, slots=tuple(slots))


def _merge_key(event: Node) -> Hashable:
    return event.type, event.trigger.id, event.slots


def _surplus(matches: Mapping[Item, Sequence[Item]]) -> set[Item]:
    """A type is credited with no more right answers than the gold items that they match."""
    found = {item for items in matches.values() for item in items}
    allowance = Counter((item.type, item.is_modification) for item in found)
    surplus = set()
    for answer, items in matches.items():
        if items:
            allowance[answer.type, answer.is_modification] -= 1
            if allowance[answer.type, answer.is_modification] < 0:
                surplus.add(answer)
    return surplus
