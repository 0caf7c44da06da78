"""Opens files and the members of tar archives as streams, whether or not they are compressed."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any

from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import (
    BYTE_ORDER_MARK,
    MAX_RECORD_BYTES,
    decode,
    list_files,
    reading,
    suffix,
    too_large,
    uncompressed_name,
)

# A file's format is told from this much of its start.
START_BYTES = 65_536
_PIECE = 1 << 20  # Characters. No limit on a line is lower.
# To read past a longer line would take many seconds.
_MAX_SKIPPED_CHARACTERS = 4 * MAX_RECORD_BYTES
_COMPRESSIONS: dict[str, tuple[re.Pattern[bytes], Any]] = {
    "gzip": (re.compile(rb"\x1f\x8b"), gzip.open),
    "bzip2": (re.compile(rb"BZh[1-9]1AY&SY"), bz2.open),
    "xz": (re.compile(rb"\xfd7zXZ\x00"), lzma.open),
}


class Damaged(InputError):
    """An archive or a compressed file is cut short or corrupt."""


@dataclass
class Source:
    """A file that can be read once, from its start. `root` is the file or folder that the user named.

    A member's `path` is its archive's, followed by its own. `warnings` counts what a reader left out.
    """

    path: Path
    root: Path
    stream: "io.BufferedReader[Any]"
    in_archive: bool = False
    is_compressed: bool = False
    warnings: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.start_bytes = self.stream.peek(START_BYTES)
        self.is_root, self.suffix = self.path == self.root, suffix(self.path)
        self.is_cut = len(self.start_bytes) >= START_BYTES

    @cached_property
    def start(self) -> str:
        """Only for telling the format: bytes that are not UTF-8 are the reader's to report."""
        return self.start_bytes.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def first_lines(self) -> list[str]:
        """Up to 20 that are not blank."""
        return [line for line in self.start.split("\n", 200)[:200] if line.strip()][:20]

    @cached_property
    def name(self) -> str:
        """The path below the root, without suffix, for the ids of records that have none."""
        folders = () if self.is_root else self.path.parts[len(self.root.parts) : -1]
        return "/".join([*folders, uncompressed_name(self.path).stem])


class RecordLimiter:
    """The stream for a parser, which ends it as soon as one record has too many bytes or parts.

    Each of the characters in `part_marks` counts as one part.
    """

    def __init__(self, source: Source, part_marks: bytes, max_parts: int) -> None:
        self._source, self._part_marks, self._max_parts = source, part_marks, max_parts
        self.start_record()

    def start_record(self) -> None:
        self.size = self._parts = 0

    def read(self, size: int) -> bytes:
        # The JSON parser scans an unfinished string again after each read, so the reads grow with it.
        data = self._source.stream.read(size and max(size, self.size // 4))
        self.size += len(data)
        if self.size > START_BYTES:  # Few records are longer, and counting takes time.
            self._parts += len(data) - len(data.translate(None, self._part_marks))
        if self.size > MAX_RECORD_BYTES or self._parts > self._max_parts:
            raise too_large(self._source.path, ends_file=True)
        return data


@contextmanager
def open_source(path: Path, root: Path | None = None) -> Iterator[Source]:
    with reading(path):
        file = path.open("rb")
    with file:
        yield _decompressed(file, path, root or path)


def iter_sources(root: Path) -> Iterator[Source | InputError]:
    """The file, or each file in the folder, with the members of an archive in the archive's place."""
    for path in [root] if root.is_file() else filter(_is_no_pipe, list_files(root)):
        try:
            with open_source(path, root) as source:
                yield from _unpacked(source)
        except InputError as error:
            yield error


def iter_pieces(source: Source, size: int) -> Iterator[str]:
    """Lines with their endings, cut into pieces of at most `size`. Pass each through `checked`."""
    # Invalid bytes are let through at first, so that they spoil only their own record.
    return iter(partial(io.TextIOWrapper(source.stream, "utf-8", "surrogateescape").readline, size), "")


def checked(piece: str, path: Path, line: int) -> str | InputError:
    """The piece without its byte-order mark, or an error if it was not UTF-8."""
    try:
        return piece if piece.isascii() else decode(piece.encode("utf-8", "surrogateescape"), path, line)
    except InputError as error:
        return error


def iter_lines(source: Source, limit: int) -> Iterator[tuple[int, str | InputError]]:
    """Numbered lines that are not blank, without endings. One of over `limit` characters is an error."""
    pieces = iter_pieces(source, _PIECE)
    for number, piece in enumerate(pieces, 1):
        is_long = len(piece) == _PIECE and not piece.endswith("\n")
        line = _whole_line(piece, pieces, limit, source.path, number) if is_long else piece
        if isinstance(line, str) and not line.isascii():
            line = checked(line, source.path, number)
        if isinstance(line, InputError):
            yield number, line
        elif line.strip():
            yield number, line.removesuffix("\n")


def _whole_line(piece: str, pieces: Iterator[str], limit: int, path: Path, number: int) -> str | InputError:
    """Reads to the end of a long line, but keeps no more of it than the limit."""
    parts, length = [piece], len(piece) - piece.startswith(BYTE_ORDER_MARK)
    while len(piece) == _PIECE and not piece.endswith("\n"):
        piece = next(pieces, "")
        length += len(piece) - piece.endswith("\n")
        if length > _MAX_SKIPPED_CHARACTERS:
            raise too_large(path, number, ends_file=True)
        if length <= limit:
            parts.append(piece)
    return "".join(parts) if length <= limit else too_large(path, number)


class _CheckedStream(io.RawIOBase):
    """Names the damaged file, through however many layers of archive and compression it is read."""

    def __init__(self, file: Any, path: Path, kind: str) -> None:
        self._file, self._path, self._kind = file, path, kind

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with reading(self._path), _damage(self._path, self._kind):
            return int(self._file.readinto(buffer))


class _StrictHeader(tarfile.TarInfo):
    """`tarfile` takes a damaged or missing header for the archive's end, and loses the rest silently."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError from error


@contextmanager
def _damage(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError) as error:
        if getattr(error, "errno", None):  # A fault of the disk, not of the content.
            raise
        raise Damaged(Problem(path, None, f"not a whole {kind} file", "fetch it again")) from error


def _decompressed(file: Any, path: Path, root: Path, archive: Path | None = None) -> Source:
    stream = io.BufferedReader(_CheckedStream(file, archive or path, "tar"), START_BYTES)
    start, is_compressed = stream.peek(START_BYTES), False
    # Twice, since a web server may compress a file that was compressed already.
    for kind, (signature, decompress) in [*_COMPRESSIONS.items()] * 2:
        if signature.match(start):
            stream = io.BufferedReader(_CheckedStream(decompress(stream), path, kind), START_BYTES)
            start, is_compressed = stream.peek(START_BYTES), True
    return Source(path, root, stream, archive is not None, is_compressed)


def _unpacked(source: Source) -> Iterator[Source | InputError]:
    """The members of a tar archive in their stored order, or else the file itself."""
    if source.start_bytes[257:262] != b"ustar" or b"\0" not in source.start_bytes[:257]:
        yield source
        return
    with (
        _damage(source.path, "tar"),
        tarfile.open(None, "r|", source.stream, tarinfo=_StrictHeader) as archive,
    ):
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # They would fill the memory.
            parts = PurePosixPath(member.name.lstrip("/")).parts
            if member.isfile() and not any(part.startswith(".") and part != ".." for part in parts):
                path = source.path.joinpath(*parts)
                try:
                    file = archive.extractfile(member)
                    yield from _unpacked(_decompressed(file, path, source.root, source.path))
                except InputError as error:
                    if error.problems[0].path == source.path:
                        raise
                    yield error
        while source.stream.read(START_BYTES):  # A compressed file's checksum is at its very end.
            pass


def _is_no_pipe(path: Path) -> bool:
    """Opening a pipe would wait for ever. A broken link is kept, to be reported."""
    return path.is_file() or not path.exists()
