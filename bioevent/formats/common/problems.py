"""What a reader needs to say where in a file a problem is, and what it is."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bioevent.annotation.document import Annotation
from bioevent.errors import Problem


class Malformed(Exception):
    """Raised with a cause and a remedy, by code that knows neither the file nor the line."""


class Entry(NamedTuple):
    """An annotation with its place in a file. `quote` is a mention's text as the file gives it, to check."""

    annotation: Annotation
    path: Path
    line: int | None
    quote: str | None = None

    def problem(self, cause: str, remedy: str) -> Problem:
        return Problem(self.path, self.line, cause, remedy)


def excerpt(text: str) -> str:
    """Quoted, and short enough for a message."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def first_few(names: Sequence[str], count: int = 3) -> str:
    """A list that is short enough for a message."""
    return ", ".join(names[:count]) + (", ..." if len(names) > count else "")
