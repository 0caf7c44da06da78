"""Validation scores. They keep counts, which add up across processes, and divide only at the end."""

from collections.abc import Collection
from dataclasses import astuple

import torch
from torch import Tensor
from torchmetrics import Metric

from bioevent.annotation.document import Document
from bioevent.annotation.schema import Schema
from bioevent.scoring.counts import Counts
from bioevent.scoring.scorer import Scorer
from bioevent.tasks.events.encoding import Anchors
from bioevent.text.sentence import Sentence

ROWS = ("event", "relation", "attribute", "trigger", "argument")


class ExtractionScore(Metric):
    """F1 of whole events by the official rules, of their triggers and arguments, relations and attributes.

    A trigger is right if its type and head word are. An argument is right if its trigger, role and filler
    are. `event_types` narrows them all.
    """

    full_state_update = False
    counts: Tensor  # [rows, 4] the fields of `Counts`
    documents: Tensor

    def __init__(self, scorer: Scorer, event_types: Collection[str] | None, schema: Schema) -> None:
        super().__init__()
        self.scorer, self.event_types = scorer, event_types
        learnt = {"relation": schema.relation_types, "attribute": schema.mention_attributes}
        self.shown = [name for name in ROWS if learnt.get(name, schema.event_types)]
        self.add_state("counts", torch.zeros(len(ROWS), 4, dtype=torch.long), dist_reduce_fx="sum")
        self.add_state("documents", torch.tensor(0), dist_reduce_fx="sum")

    def update(self, gold: list[Document], answers: list[Document], sentences: list[list[Sentence]]) -> None:
        tally = self.scorer.score(gold, {answer.id: answer for answer in answers}, self.event_types).tally
        rows = [
            tally.total("events"),
            tally.total("relations"),
            tally.total("attributes"),
            Counts(),
            Counts(),
        ]
        for document, answer, in_document in zip(gold, answers, sentences, strict=True):
            parts = (self._parts(Anchors(side, in_document)) for side in (document, answer))
            for row, (wanted, found) in enumerate(zip(*parts, strict=True), ROWS.index("trigger")):
                rows[row] += Counts(len(wanted), len(wanted & found), len(found), len(wanted & found))
        self.counts += torch.tensor([astuple(row) for row in rows], device=self.device)
        self.documents += len(gold)

    def compute(self) -> dict[str, float]:
        scores = {f"{name}_f1": Counts(*self.counts[ROWS.index(name)].tolist()).f1 for name in self.shown}
        return scores | {"documents": float(self.documents)}

    def _parts(self, anchors: Anchors) -> tuple[set[object], set[object]]:
        events = [
            e for e in anchors.document.events.values() if not self.event_types or e.type in self.event_types
        ]
        placed = [(event, place) for event in events if (place := anchors.find(event.id))]
        return (
            {place for _, place in placed},
            {
                (at, a.role, anchors.find_filler(a.filler_id, at[0]))
                for event, at in placed
                for a in event.links
            },
        )
