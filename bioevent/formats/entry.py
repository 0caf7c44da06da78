"""An annotation on its way from a file to a `Document`."""

from pathlib import Path
from typing import NamedTuple

from bioevent.annotation.document import Annotation
from bioevent.errors import Problem


class Entry(NamedTuple):
    """`quote` is the text that the file says a mention covers, or None where it is not to be checked."""

    annotation: Annotation
    path: Path
    line: int | None
    quote: str | None = None

    def problem(self, cause: str, remedy: str) -> Problem:
        return Problem(self.path, self.line, cause, remedy)
