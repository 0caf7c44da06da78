"""The names of human genes (HGNC) and of protein families and complexes (FamPlex)."""

import csv
import gzip
import os
import re
from functools import cache
from pathlib import Path

from bioevent.text.tokens import respelt


def _key(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", respelt(name).lower())


class Lexicon:
    def __init__(self, folder: Path) -> None:
        with gzip.open(folder / "hgnc_entries.tsv.gz", "rt", encoding="utf-8") as file:
            rows = [row for row in csv.reader(file, delimiter="\t") if row[3] == "Approved"]
        with (folder / "famplex/grounding_map.csv").open(encoding="utf-8") as file:
            families = [(row[0], f"FPLX:{row[2]}") for row in csv.reader(file) if row[1] == "FPLX"]
        self._symbols = {row[0]: row[1] for row in rows} | {id: id[5:] for _, id in families}
        aliases = [(name, row[0]) for row in rows for name in row[4].split(", ") if name]
        self._names = [*aliases, *families, *((row[i], row[0]) for i in (2, 1) for row in rows)]
        self._ids = {_key(name): id for name, id in self._names}

    def symbol(self, identifier: str) -> str | None:
        return self._symbols.get(identifier)

    def names(self) -> list[str]:
        return sorted({name for name, _ in self._names})

    def look_up(self, name: str) -> str | None:
        return self._ids.get(_key(name))


@cache
def load_lexicon() -> Lexicon:
    return Lexicon(Path(os.environ["BIOEVENT_DATA"], "lexicon"))
