"""Which mentions name the same thing, by a document's Equiv lines."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from bioevent.annotation.document import Document, Equivalence, Mention
from bioevent.scoring.items import identity

Member = TypeVar("Member", bound=Hashable)


def equivalence_lines(document: Document) -> list[list[Mention]]:
    return [
        [document.mentions[member] for member in equivalence.members if member in document.mentions]
        for equivalence in document.select(Equivalence)
    ]


def families(document: Document) -> dict[Hashable, int]:
    """The `identity` of each mention that has equivalents, to a number that they share."""
    groups = connect([identity(mention) for mention in line] for line in equivalence_lines(document))
    return {member: number for number, group in enumerate(groups) for member in group}


def connect(lines: Iterable[Sequence[Member]]) -> list[set[Member]]:
    """Joins the lines that share a member."""
    groups: dict[Member, set[Member]] = {}
    for line in lines:
        for member in line:
            ends = groups.setdefault(line[0], {line[0]}), groups.setdefault(member, {member})
            smaller, larger = sorted(ends, key=len)
            if smaller is not larger:
                larger |= smaller
                groups |= dict.fromkeys(smaller, larger)
    return list({id(group): group for group in groups.values()}.values())
