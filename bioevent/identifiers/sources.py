"""Finds the files of HGNC and FamPlex, and downloads those that the user does not have."""

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path

from bioevent.errors import BioeventError
from bioevent.fetching import fetch_url
from bioevent.storage import cache_folder, write_atomically

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    # Glob patterns for the user's own copy, below `$BIOEVENT_DATA/lexicon`. The first is its usual name.
    copies: tuple[str, ...]
    url: str
    sha256: str

    def path(self) -> Path:
        return self._own_copy() or self._download()

    def _own_copy(self) -> Path | None:
        """It is not verified, since it may well be of another release."""
        if not (data := os.environ.get("BIOEVENT_DATA")):
            return None
        folder = Path(data, "lexicon").expanduser()
        # Of several dated releases, the latest sorts last.
        return next((max(found) for pattern in self.copies if (found := list(folder.glob(pattern)))), None)

    def _download(self) -> Path:
        from filelock import FileLock  # It brings in asyncio, which a user's own copy does not need.

        name = Path(self.copies[0]).name
        # A release of bioevent that pins another version must not take this one for it.
        target = cache_folder("lexicon") / f"{self.sha256[:12]}-{name}"
        if not target.is_file():
            with FileLock(target.with_name(f".{name}.lock")):
                # Another run may have done the work while this one waited for the lock.
                if not target.is_file():
                    log.info("Downloading %s from %s (licence: CC0)", name, self.url)
                    content = fetch_url(self.url, name, self._failure)
                    if (found := hashlib.sha256(content).hexdigest()) != self.sha256:
                        raise self._failure(f"it has the checksum {found}, not {self.sha256}")
                    with write_atomically(target) as file:
                        file.write(content)
        return target

    def _failure(self, cause: str) -> BioeventError:
        return BioeventError(
            f"cannot download the gene names from {self.url}: {cause}. Try again, or set BIOEVENT_DATA and "
            f"save that file as $BIOEVENT_DATA/lexicon/{self.copies[0]}. "
            "docs/identifiers.md lists all four files."
        )


# HGNC keeps its quarterly releases, and deletes its monthly ones.
HGNC = Source(
    (
        "hgnc_complete_set.txt",
        "hgnc_complete_set*.txt",
        "hgnc_complete_set*.tsv",
        "hgnc_complete_set*.gz",
        "hgnc_entries.tsv",
        "hgnc_entries.tsv.gz",
    ),
    "https://storage.googleapis.com/public-download-files/hgnc/archive/archive/quarterly/tsv/"
    "hgnc_complete_set_2026-07-07.txt",
    "e73e9259177884b5994fc81ed733c1b3d4df34c84290bc9dddc86e960d5d6419",
)
_FAMPLEX = "https://raw.githubusercontent.com/sorgerlab/famplex/e19b3a971f2bc64b3bcdb99fce223c020448a966"
FAMPLEX_NAMES = Source(
    ("famplex/grounding_map.csv",),
    f"{_FAMPLEX}/grounding_map.csv",
    "a4585ea83411b017c64ba3989b346724a8161b426bc1f1a7ded65534b0cf5879",
)
FAMPLEX_MEMBERS = Source(
    ("famplex/relations.csv",),
    f"{_FAMPLEX}/relations.csv",
    "8ff814d1fd238b41f8d40eac0d5f868d46d54966f4c27a12351f8314adc07924",
)
FAMPLEX_FAMILIES = Source(
    ("famplex/entities.csv",),
    f"{_FAMPLEX}/entities.csv",
    "78d55128ce023a2e9c7d06dcdac13171139b1d53c5552de956dbd9c0ba918c6e",
)
