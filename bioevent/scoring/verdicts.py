"""Labels each scored annotation as correct, missed or spurious. Counts are sums of these labels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from bioevent.scoring.counts import ACROSS, WITHIN, Counts, Kind, Tally
from bioevent.scoring.items import Item, Node
from bioevent.scoring.matching import Matcher


@dataclass(frozen=True)
class Verdict:
    """`counted` is false for a duplicate, a surplus right answer, or a type that the rules leave out.

    Only a relation is ever marked `across_sentences`.
    """

    type: str
    kind: Kind
    matched: bool
    counted: bool
    across_sentences: bool = False


class Matching(NamedTuple):
    """Both sides' events by id, as the rules rewrote them, and the matcher that compared them."""

    matcher: Matcher
    gold: dict[str, Node]
    answer: dict[str, Node]


@dataclass(frozen=True)
class Verdicts:
    """By annotation id. Unmatched gold was missed, and an unmatched answer is spurious."""

    gold: dict[str, Verdict]
    answer: dict[str, Verdict]
    matching: Matching | None = field(default=None, compare=False, repr=False)

    @classmethod
    def from_matches(
        cls,
        matcher: Matcher,
        gold: Sequence[Item],
        matches: Mapping[Item, Sequence[Item]],
        uncounted: Set[Item],
    ) -> "Verdicts":
        """`matches` holds every answer item, with the gold items that it matches."""
        matched = {answer for answer, items in matches.items() if items}
        matched.update(item for items in matches.values() for item in items)

        def by_id(items: Iterable[Item]) -> dict[str, Verdict]:
            return {
                name: Verdict(
                    item.type,
                    "modifications" if item.is_modification else "events",
                    matched=item in matched,
                    counted=name == item.ids[0] and item not in uncounted,
                )
                for item in items
                for name in item.ids
            }

        def events(items: Iterable[Item]) -> dict[str, Node]:
            return {name: item.event for item in items if not item.is_modification for name in item.ids}

        return cls(by_id(gold), by_id(matches), Matching(matcher, events(gold), events(matches)))

    def __or__(self, other: "Verdicts") -> "Verdicts":
        return Verdicts(self.gold | other.gold, self.answer | other.answer, self.matching or other.matching)

    def tally(self) -> Tally:
        parts: defaultdict[str, defaultdict[str, Counts]] = defaultdict(lambda: defaultdict(Counts))
        increments = [(v, Counts(gold=1, gold_matched=v.matched)) for v in self.gold.values()]
        increments += [(v, Counts(answer=1, answer_matched=v.matched)) for v in self.answer.values()]
        for verdict, increment in increments:
            if verdict.counted:
                parts[verdict.kind][verdict.type] += increment
                if verdict.kind == "relations":
                    parts["relation_distances"][ACROSS if verdict.across_sentences else WITHIN] += increment
        return Tally(**{name: dict(counts) for name, counts in parts.items()})
