"""Keeps the documents that a model has trained on out of its score, or else says that they are in it."""

import logging
from collections.abc import Collection, Sequence
from typing import NamedTuple

from bioevent.annotation.document import Document
from bioevent.annotation.papers import NOT_RECORDED, is_among

log = logging.getLogger(__name__)


class Overlap(NamedTuple):
    """How many of the documents that a model has trained on were `scored`, and how many `left_out`."""

    scored: int = 0
    left_out: int = 0
    # False for a model that comes, wholly or in part, from a checkpoint of version 1 or 2.
    is_known: bool = True

    def __str__(self) -> str:
        if self.scored:
            return f"SCORED ON TRAINING DATA: the model has trained on {self.scored} of these documents."
        notes = []
        if self.left_out:
            notes.append(f"Documents left out because the model has trained on them: {self.left_out}.")
        if not self.is_known:
            notes.append("An older checkpoint does not record what trained it, so that is not checked.")
        return " ".join(notes)

    def pooled_with(self, other: "Overlap") -> "Overlap":
        return Overlap(
            self.scored + other.scored, self.left_out + other.left_out, self.is_known and other.is_known
        )


def documents_to_score(
    gold: Sequence[Document], trained_on: Collection[str], keep_trained: bool = False
) -> tuple[list[Document], Overlap]:
    """Those that are new to a model with these fingerprints. If none is, or with `keep_trained`, all."""
    new = [document for document in gold if not is_among(document, trained_on)]
    seen, is_known = len(gold) - len(new), NOT_RECORDED not in trained_on
    if keep_trained or not any(document.annotations for document in new):
        scored, overlap = list(gold), Overlap(seen, 0, is_known)
    else:
        scored, overlap = new, Overlap(0, seen, is_known)
    if seen:
        log.warning("%s", overlap)
    return scored, overlap
