"""Stanza's results, kept by content. SQLite makes the cache safe against kills and concurrent runs."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from filelock import FileLock

from bioevent.errors import BioeventError
from bioevent.progress import progress_bar
from bioevent.storage import cache_folder
from bioevent.workers import Workers

Words = tuple[str, ...]
Compute = Callable[[Sequence[Words]], list[Any]]
# Enough for Stanza to batch well, and little to lose to a kill.
CHUNK_SENTENCES = 250


class ParseCache:
    """The results of one parser."""

    def __init__(self, parser: str) -> None:
        self.path = cache_folder("parses") / f"{parser.replace('/', '-')}.sqlite"

    def fetch(
        self, sentences: Sequence[Words], compute: Compute, workers: Workers | None = None
    ) -> list[Any]:
        """One result for each sentence, calling `compute` only on those never seen before."""
        results = self._read(sentences)
        missing = [words for words in dict.fromkeys(sentences) if words not in results]
        chunks = [
            missing[first : first + CHUNK_SENTENCES] for first in range(0, len(missing), CHUNK_SENTENCES)
        ]
        with progress_bar("Parsing", "sentences", total=len(missing), disable=not workers) as bar:
            # The longest sentences first, so that all cores finish together.
            for chunk, new in (workers or Workers()).map(partial(self._fill, compute), reversed(chunks)):
                results |= new
                bar.update(len(chunk))
        return [results[words] for words in sentences]

    def _fill(self, compute: Compute, chunk: Sequence[Words]) -> dict[Words, Any]:
        # Runs that need the same chunk take turns, so only the first computes it.
        with FileLock(self.path.with_suffix(f".{_key(chunk[0])[0]:02x}.lock")):
            known = self._read(chunk)
            if new := [words for words in chunk if words not in known]:
                self._write(new, compute(new))
            return self._read(chunk)

    def _read(self, sentences: Sequence[Words]) -> dict[Words, Any]:
        with self._connect() as database:
            return {
                words: json.loads(result)
                for words in sentences
                for (result,) in database.execute("SELECT result FROM results WHERE key = ?", [_key(words)])
            }

    def _write(self, sentences: Sequence[Words], results: Sequence[Any]) -> None:
        rows = zip(map(_key, sentences), map(json.dumps, results), strict=True)
        with self._connect() as database:
            database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=600)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result TEXT)")
                database.execute("BEGIN")
                yield database
        except sqlite3.Error as error:
            raise BioeventError(
                f"{self.path}: cannot use the parse cache ({error}); free some space, delete the file, "
                "or point XDG_CACHE_HOME at another disk"
            ) from error


def _key(words: Words) -> bytes:
    return hashlib.blake2b(json.dumps(words).encode(), digest_size=16).digest()
