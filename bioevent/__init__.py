"""Joint biomedical event extraction with a Bi-LSTM and a bidirectional Tree-LSTM."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bioevent.extraction.extractor import Extractor


def load(checkpoint: str | Path | Sequence[str | Path], device: str = "auto") -> "Extractor":
    """An extractor, from a model's file or a run's folder. Call it with a string, or with several."""
    from bioevent.extraction.extractor import Extractor  # Only now: scoring and viewing need no torch.

    return Extractor.load(checkpoint, device=device)
