"""Errors that the user can put right. Commands print them without a traceback."""

from dataclasses import dataclass
from pathlib import Path

# The exit status of a command that finished, but without some bad records of its input.
SKIPPED_RECORDS = 3


class BioeventError(Exception):
    """The message names the cause and the remedy."""


@dataclass(frozen=True)
class Problem:
    """Something wrong in a file. `line` counts from 1."""

    path: Path
    line: int | None
    cause: str
    remedy: str

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}; {self.remedy}"


class InputError(BioeventError):
    """A file cannot be used. Shows the first problem and keeps them all for `bioevent.check`."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        first, *others = self.problems
        more = f" ({len(others)} more; `python -m bioevent.check` lists them all)" if others else ""
        return f"{first}{more}"


class Interrupted(BaseException):
    """Ctrl-C or SIGTERM. Like KeyboardInterrupt it passes through `except Exception`."""

    def __init__(self, signal_number: int, remedy: str = "") -> None:
        super().__init__(signal_number, remedy)
        self.signal_number, self.remedy = signal_number, remedy
