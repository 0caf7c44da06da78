"""A corpus's scores, as `report.json` and as a table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from bioevent.corpora.overlap import Overlap
from bioevent.errors import BioeventError
from bioevent.scoring.counts import ACROSS, WITHIN, Counts, Kind, Tally

Row = tuple[str, ...]
HEADINGS = ("type", "gold", "matched", "answer", "matched", "precision", "recall", "F1")
# The kinds that a report may lack, with the key of their rows by type.
TYPE_KEYS: dict[Kind, str] = {
    "relations": "relation_types",
    "attributes": "attribute_types",
    "entities": "entity_types",
}


@dataclass(frozen=True)
class Report:
    """Reports under the same rules add up, as the folds of a cross-validation do.

    `skipped_documents` and `left_out_types` are what the rules keep out of every count.
    """

    rules: str
    task: int
    match: str
    tally: Tally
    documents: int
    missing_answers: int
    scores_modifications: bool
    skipped_documents: int = 0
    left_out_types: frozenset[str] = frozenset()
    # With the model's training documents, if it is known which model gave the answers.
    overlap: Overlap | None = None

    def __add__(self, other: "Report") -> "Report":
        if self.setting != other.setting:
            raise BioeventError(
                f"cannot pool a report of {self.setting} with one of {other.setting}; score both alike"
            )
        return replace(
            self,
            tally=self.tally + other.tally,
            documents=self.documents + other.documents,
            missing_answers=self.missing_answers + other.missing_answers,
            scores_modifications=self.scores_modifications or other.scores_modifications,
            skipped_documents=self.skipped_documents + other.skipped_documents,
            left_out_types=self.left_out_types | other.left_out_types,
            overlap=self.overlap and other.overlap and self.overlap.pooled_with(other.overlap),
        )

    def __str__(self) -> str:
        return self.table()

    @property
    def setting(self) -> str:
        return f"{self.rules} rules, task {self.task}, {self.match} matching"

    @property
    def headlines(self) -> dict[Kind, Counts]:
        """The totals of events, relations, attributes and entities, for the kinds that occur. Never empty."""
        kinds: tuple[Kind, ...] = ("events", *TYPE_KEYS)
        rows = {kind: self.tally.total(kind) for kind in kinds if self.tally.types(kind)}
        return rows or {"events": self.events}

    @property
    def main_kind(self) -> Kind:
        """What systems are compared and tuned on: the first kind in `headlines`."""
        return next(iter(self.headlines))

    @property
    def events(self) -> Counts:
        return self.tally.total("events")

    @property
    def modifications(self) -> Counts | None:
        return self.tally.total("modifications") if self.scores_modifications else None

    @property
    def total(self) -> Counts | None:
        """The CG/PC TOTAL. Where gold has no modifications, those in the answers cost nothing."""
        if self.rules != "general":
            return None
        if self.modifications and self.modifications.gold:
            return self.events + self.modifications
        return self.events

    @property
    def types(self) -> dict[str, Counts]:
        """Event types, then modification types. One name can be both, as Negation is in some corpora."""
        return self.tally.events | {
            f"{name} (modification)" if name in self.tally.events else name: counts
            for name, counts in self.tally.modifications.items()
        }

    @property
    def relation_distances(self) -> dict[str, Counts]:
        """The relations within a sentence, and those across sentences."""
        return {name: self.tally.relation_distances.get(name, Counts()) for name in (WITHIN, ACROSS)}

    @property
    def attributes_macro_f1(self) -> float:
        """Each value weighs the same, so always giving the commonest one scores badly."""
        return fmean([counts.f1 for counts in self.tally.attributes.values()] or [0.0])

    def to_dict(self) -> dict[str, Any]:
        sums = {"events": self.events, "modifications": self.modifications, "total": self.total}
        contents = {
            "rules": self.rules,
            "task": self.task,
            "match": self.match,
            "documents": self.documents,
            "missing_answers": self.missing_answers,
            "skipped_documents": self.skipped_documents,
            "left_out_types": sorted(self.left_out_types),
            **({"training_overlap": self.overlap._asdict()} if self.overlap else {}),
            **{name: counts.to_dict() for name, counts in sums.items() if counts},
            "types": _dicts(self.types),
        }
        for kind, key in TYPE_KEYS.items():
            if types := self.tally.types(kind):
                contents |= {kind: self.tally.total(kind).to_dict(), key: _dicts(types)}
        if self.tally.relations:
            contents |= {f"relations_{name}": row for name, row in _dicts(self.relation_distances).items()}
        if self.tally.attributes:
            contents["attributes_macro_f1"] = self.attributes_macro_f1
        return contents

    def table(self) -> str:
        blocks: list[list[Row]] = [[HEADINGS]]
        if "events" in self.headlines:
            blocks += self._blocks("events")
        if self.modifications and self.tally.modifications:
            blocks += self._blocks("modifications")
            if self.total:
                blocks.append(_rows({"total": self.total}))
        blocks += [block for kind in TYPE_KEYS if kind in self.headlines for block in self._blocks(kind)]
        title = f"{self.setting}: {_plural(self.documents, 'document')}"
        return "\n".join([title, "", align([block for block in blocks if block]), *self.notes()])

    def _blocks(self, kind: Kind) -> list[list[Row]]:
        """Two blocks of rows: one for each type of this kind, and the totals."""
        sums = _rows({f"all {kind}": self.tally.total(kind)})
        if kind == "relations":
            sums += _rows({f"  {k.replace('_', ' ')}": row for k, row in self.relation_distances.items()})
        if kind == "attributes":
            sums.append(("  macro average", *[""] * (len(HEADINGS) - 2), f"{self.attributes_macro_f1:.2f}"))
        return [_rows(self.tally.types(kind)), sums]

    def notes(self) -> list[str]:
        notes = [str(self.overlap)] if str(self.overlap or "") else []
        if self.missing_answers:
            files = _plural(self.missing_answers, "answer file")
            notes.append(f"{files} missing: the gold annotations there count as misses.")
        if self.skipped_documents:
            documents = _plural(self.skipped_documents, "document")
            notes.append(f"{documents} without given entities left out, as the official scorer does.")
        if self.left_out_types:
            names = ", ".join(sorted(self.left_out_types))
            notes.append(f"Types outside GENIA 2011 left out: {names}. rules=general scores them.")
        return ["", *notes] if notes else []


def _dicts(counts: Mapping[str, Counts]) -> dict[str, dict[str, float]]:
    return {name: row.to_dict() for name, row in counts.items()}


def _rows(counts: Mapping[str, Counts]) -> list[Row]:
    return [
        (
            name,
            *map(str, (row.gold, row.gold_matched, row.answer, row.answer_matched)),
            *(f"{ratio:.2f}" for ratio in (row.precision, row.recall, row.f1)),
        )
        for name, row in counts.items()
    ]


def align(blocks: list[list[Row]]) -> str:
    """Names to the left and figures to the right, with a rule between blocks."""
    rows = [row for block in blocks for row in block]
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))

    def line(name: str, *figures: str) -> str:
        return "  ".join([name.ljust(name_width), *map(str.rjust, figures, widths)]).rstrip()

    rule = "-" * len(line(*rows[0]))
    return f"\n{rule}\n".join("\n".join(line(*row) for row in block) for block in blocks)


def _plural(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
