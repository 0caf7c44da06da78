"""Output that grows chunk by chunk, and can be taken up again after a kill at any moment.

Each chunk's text is saved in the journal, atomically, before it is added to the output. A later run adds
whatever part of that text is missing. So nothing is ever cut off or replaced, and a file that holds
anything else is known not to be this run's.
"""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from bioevent.errors import BioeventError
from bioevent.mining.outputs import SINGLE_FILE
from bioevent.model.entity_types import Unusable
from bioevent.storage import PARTIAL, require_unused, sole_writer, write_atomically, write_json

UNFINISHED = ".unfinished"


@dataclass
class State:
    """`size` and `checksum` are those of a one-file output before `pending`, the latest chunk's text."""

    settings: dict[str, Any]
    chunks: int = 0
    input_digest: str = ""
    unknown_types: dict[str, int] = field(default_factory=dict)
    raw: int = 0
    size: int = 0
    checksum: int = 0
    pending: dict[str, str] = field(default_factory=dict)


class Journal:
    def __init__(self, output: Path, is_folder: bool) -> None:
        """Refuses an output that is taken by anything but an unfinished run."""
        self.output, self.is_folder = output, is_folder
        self.folder = output / UNFINISHED if is_folder else output.with_name(output.name + UNFINISHED)
        self.path = self.folder / "journal.json"
        self.state = State({})
        self._require_unfinished_or_new()

    @contextmanager
    def open(self, settings: dict[str, Any]) -> Iterator[None]:
        """Takes up the unfinished run, if there is one. The journal goes when the block ends well."""
        try:
            with sole_writer(self.output, self.folder / "lock"):
                self._require_unfinished_or_new()
                self.state = self._saved(settings) if self._has_output() else State(settings)
                finished = False
                try:
                    yield
                    finished = True
                finally:
                    if finished or not self._has_output():
                        for path in (self.path, *self.folder.glob(f"{PARTIAL}*")):
                            path.unlink(missing_ok=True)
        finally:
            with suppress(OSError):  # It goes only if it is empty.
                self.folder.rmdir()

    def write(self, files: dict[str, str], input_digest: str, unusable: Unusable) -> None:
        """Adds one chunk."""
        old = self.state
        written = old.pending.get(SINGLE_FILE, "").encode()
        size, checksum = old.size + len(written), zlib.crc32(written, old.checksum)
        counts = dict(unusable.entities), unusable.raw
        self.state = State(old.settings, old.chunks + 1, input_digest, *counts, size, checksum, files)
        write_json(self.path, asdict(self.state))
        self.catch_up()

    def catch_up(self) -> None:
        """Adds what the output lacks of the latest chunk."""
        for name, text in self.state.pending.items():
            self.add(name, text.encode())

    def restore(self, files: dict[str, str]) -> None:
        """Writes those of an earlier chunk's files that have gone from the folder."""
        for name, text in files.items():
            if not (self.output / name).exists():
                with write_atomically(self.output / name) as file:
                    file.write(text.encode())

    def add(self, name: str, data: bytes) -> None:
        """Completes a file with `data`, of which it may already have a part."""
        path = self.output / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("a+b") as file:
                file.seek(self.state.size)
                if not data.startswith(present := file.read(len(data) + 1)):
                    raise self.refusal(f"{path} holds something that this run did not write")
                file.write(data[len(present) :])
                file.flush()
                # Against a power cut too. For each of a folder's small files that would take too long.
                if not self.is_folder:
                    os.fsync(file.fileno())
        except OSError as error:
            error.filename = str(path)  # A full disk does not say which file it refused.
            raise

    def refusal(self, cause: str) -> BioeventError:
        remedy = "restore that, delete the output to start again, or choose another output="
        return BioeventError(f"cannot go on with the unfinished {self.output}: {cause}; {remedy}")

    def _has_output(self) -> bool:
        if self.is_folder and self.output.is_dir():
            return any(path != self.folder for path in self.output.iterdir())
        return self.output.exists()

    def _require_unfinished_or_new(self) -> None:
        if self._has_output() and not self.path.is_file():
            require_unused(self.output)

    def _saved(self, settings: dict[str, Any]) -> State:
        try:
            state = State(**json.loads(self.path.read_bytes()))
        except (ValueError, TypeError):
            raise self.refusal(f"{self.path} is damaged") from None
        if changed := [key for key, value in settings.items() if state.settings.get(key) != value]:
            raise self.refusal(f"it was begun with another {' and '.join(changed)}")
        if not self.is_folder and _checksum(self.output, state.size) != (state.size, state.checksum):
            raise self.refusal("it has been changed since")
        return state


def _checksum(path: Path, limit: int) -> tuple[int, int]:
    """The size and CRC of a file's start."""
    size = checksum = 0
    with path.open("rb") as file:
        while block := file.read(min(limit - size, 1 << 20)):
            size, checksum = size + len(block), zlib.crc32(block, checksum)
    return size, checksum
