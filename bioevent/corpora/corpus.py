"""A corpus as the configuration describes it, and where its folders are."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bioevent.annotation.document import Attribute, Document, Mention, Relation
from bioevent.corpora.download import Download
from bioevent.errors import BioeventError
from bioevent.storage import cache_folder

SAMPLE = Path(__file__).with_name("sample")


@dataclass
class Corpus:
    """The schema of `conf/corpus/`. Not frozen, because Hydra could not then apply overrides."""

    name: str
    # The user's own folders. They take the place of a named corpus's.
    train: str | None
    devel: str | None
    # A glob on document names.
    pattern: str
    # The entity, relation and attribute types that are input. None follows the files' own convention.
    given: list[str] | None
    # The share of the training documents to score on when there is no devel folder.
    holdout: float
    # How answers are scored.
    rules: str
    task: int
    download: Download | None
    # Named, but with no download: the user puts it in `$BIOEVENT_DATA/corpora/`.
    local: bool = False
    # Whether an empty .ann says that the text holds nothing, rather than that nobody has annotated it.
    keep_empty: bool = False
    # Whether a relation is a fact of its document, which any two mentions of its names may state.
    bags: bool = False

    def folder(self, split: str) -> Path | None:
        """Where "train", "devel" or "test" is, downloaded if need be. None if there is no such split."""
        if named := {"train": self.train, "devel": self.devel, "test": None}[split]:
            return Path(named).expanduser()
        name = self.download.folder if self.download else self.name
        if (self.download or self.local) and (root := _installed(name)):
            return root / split if split == "train" or (root / split).is_dir() else None
        if self.download:
            return (
                self.download.fetch(cache_folder("corpora")) / split
                if split in self.download.splits
                else None
            )
        if self.local:
            raise BioeventError(
                f"corpus={self.name} has no download and is not in $BIOEVENT_DATA/corpora/{self.name}; "
                "put its train/ and devel/ folders of brat files there, and set BIOEVENT_DATA"
            )
        if self.name == "sample":
            return None if split == "test" else SAMPLE / split
        if split == "train":
            raise BioeventError(
                f"corpus={self.name} has no training data; "
                "name a folder of standoff or brat files with corpus.train=DIR"
            )
        return None

    def check_given(self, documents: Sequence[Document]) -> None:
        """Refuses a type in `given` that never occurs. A typo would leave the model without entities."""
        kinds = Mention | Relation | Attribute
        types = {a.type for document in documents for a in document.annotations if isinstance(a, kinds)}
        if missing := sorted(set(self.given or ()) - types):
            raise BioeventError(
                f"corpus.given names {', '.join(missing)}, but the types are: {', '.join(sorted(types))}"
            )


def _installed(name: str) -> Path | None:
    """The corpus's folder in `$BIOEVENT_DATA/corpora/`, if it is there."""
    data = os.environ.get("BIOEVENT_DATA")
    return folder if data and (folder := Path(data, "corpora", name).expanduser()).is_dir() else None
