"""The four counts behind every score, and their sum by type."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Literal

# What is scored, as `Tally` and the report name it. An attribute of an event is a modification.
Kind = Literal["events", "modifications", "relations", "attributes", "entities"]
WITHIN, ACROSS = "within_sentence", "across_sentences"


@dataclass(frozen=True)
class Counts:
    """Items are not paired one to one, so `gold_matched` and `answer_matched` can differ.

    Ratios are in percent, and 0 where there is nothing to divide by.
    """

    gold: int = 0
    gold_matched: int = 0
    answer: int = 0
    answer_matched: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.gold + other.gold,
            self.gold_matched + other.gold_matched,
            self.answer + other.answer,
            self.answer_matched + other.answer_matched,
        )

    @property
    def precision(self) -> float:
        return 100 * self.answer_matched / self.answer if self.answer else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.gold_matched / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    def to_dict(self) -> dict[str, float]:
        return asdict(self) | {"precision": self.precision, "recall": self.recall, "f1": self.f1}


@dataclass(frozen=True)
class Tally:
    """Counts by type, for one document or many. A type that never occurs has no entry."""

    events: dict[str, Counts] = field(default_factory=dict)
    modifications: dict[str, Counts] = field(default_factory=dict)
    relations: dict[str, Counts] = field(default_factory=dict)
    attributes: dict[str, Counts] = field(default_factory=dict)
    entities: dict[str, Counts] = field(default_factory=dict)
    # The relations again, split into WITHIN and ACROSS in place of types.
    relation_distances: dict[str, Counts] = field(default_factory=dict)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(_add(getattr(self, part.name), getattr(other, part.name)) for part in fields(self)))

    def types(self, kind: Kind) -> dict[str, Counts]:
        return dict(getattr(self, kind))

    def total(self, kind: Kind) -> Counts:
        return sum(self.types(kind).values(), Counts())


def _add(left: Mapping[str, Counts], right: Mapping[str, Counts]) -> dict[str, Counts]:
    return {name: left.get(name, Counts()) + right.get(name, Counts()) for name in sorted({*left, *right})}
