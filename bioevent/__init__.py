"""Joint biomedical event extraction with a Bi-LSTM and a bidirectional Tree-LSTM.

Each name is imported when it is first used, so `import bioevent` is quick and needs no torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bioevent.annotation.document import Document

if TYPE_CHECKING:
    from bioevent.errors import BioeventError
    from bioevent.formats.inputs import read
    from bioevent.mining.outputs import write
    from bioevent.model.extractor import Extractor, load
    from bioevent.scoring.scorer import Scorer
    from bioevent.train import train_model

__all__ = ["BioeventError", "Document", "Extractor", "Scorer", "load", "read", "train_model", "write"]

_MODULES = {
    "BioeventError": "errors",
    "Extractor": "model.extractor",
    "Scorer": "scoring.scorer",
    "load": "model.extractor",
    "read": "formats.inputs",
    "train_model": "train",
    "write": "mining.outputs",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'bioevent' has no attribute '{name}'; it has {', '.join(__all__)}")
    return getattr(import_module(f"bioevent.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def _draw(document: Document) -> str:
    from bioevent.pages.viewer import notebook_frame

    return notebook_frame(document)


# Notebooks draw a document with the viewer. It is set here, so that `annotation/` need not know `pages/`.
Document._repr_html_ = _draw  # type: ignore[attr-defined]
