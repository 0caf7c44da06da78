"""The GENIA normal form. Its evaluator compares arguments by position, so their order must be fixed.

The official normaliser also discards or spoils what it does not expect of an answer, and equal counts
need the same here. Gold is only put in order.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bioevent.annotation.document import Document, Equivalence, Mention
from bioevent.scoring.items import Node, Slot

ROLE_ORDER = {"Theme": 0, "Cause": 1, "Site": 2, "CSite": 3, "AtLoc": 4, "ToLoc": 5}
BINDING_SLOTS = range(1, 6)

# Stands where the official normaliser writes something unreadable. It matches nothing in gold.
MALFORMED = Mention("", "", ())


def apply_normaliser_losses(event: Node) -> Node:
    """Drops or spoils the same arguments of an answer's event as the official normaliser does."""
    if event.trigger.type != event.type:
        return replace(event, slots=(Slot("Theme", 0, MALFORMED), *event.slots))
    if event.type != "Binding":
        return event

    kept: dict[tuple[str, int], Slot] = {}
    for role, number, filler in sorted(event.slots, key=_rank):
        position = number if number in BINDING_SLOTS else 1
        if role == "Theme" and isinstance(filler, Node):
            filler = MALFORMED
        if role in ("Theme", "Site"):
            kept.setdefault((role, position), Slot(role, position, filler))
    for _, position in list(kept):
        kept.setdefault(("Theme", position), Slot("Theme", position, MALFORMED))
    return replace(event, slots=tuple(kept.values()))


def order_arguments(event: Node) -> list[Slot]:
    """Puts Themes first, unnumbered. A Binding's are sorted by id, and its Sites are renumbered with them."""
    slots = sorted(event.slots, key=_rank)
    if event.type == "Binding":
        slots = sorted(_renumber_binding(slots), key=_rank)
    return [slot._replace(number=1) if slot.role == "Theme" else slot for slot in slots]


def representatives(
    document: Document, mentions: Mapping[str, Mention], is_gold: bool
) -> dict[Mention, Mention]:
    """Maps each member of an Equiv to the member that events use. Lines are not joined: a later one wins."""
    used = {argument.filler_id for event in document.events.values() for argument in event.links}
    table = {}
    for equivalence in document.select(Equivalence):
        members = [member for member in equivalence.members if member in mentions]
        # In an answer, a given line is only a copy of gold's.
        if not members or (equivalence.given and not is_gold):
            continue
        chosen = next((member for member in reversed(members) if member in used), members[0])
        for member in members:
            if member != chosen and (is_gold or member not in used):
                table[mentions[member]] = mentions[chosen]
    return table


def _rank(slot: Slot) -> tuple[int, int]:
    """An unknown role ranks with the first Theme."""
    return (ROLE_ORDER[slot.role], slot.number) if slot.role in ROLE_ORDER else (ROLE_ORDER["Theme"], 1)


def _renumber_binding(slots: Sequence[Slot]) -> list[Slot]:
    themes = sorted((slot for slot in slots if slot.role == "Theme"), key=_id_number)
    positions = {theme.number: position for position, theme in enumerate(themes, 1)}
    return [theme._replace(number=position) for position, theme in enumerate(themes, 1)] + [
        slot._replace(number=positions.get(slot.number, slot.number)) if slot.role == "Site" else slot
        for slot in slots
        if slot.role != "Theme"
    ]


def _id_number(slot: Slot) -> tuple[int, str]:
    """Orders T9 before T10, and ids without a number by name."""
    name = slot.filler.id if isinstance(slot.filler, Mention) else ""
    digits = re.search(r"[0-9]{1,18}", name)
    return int(digits[0]) if digits else 0, name
