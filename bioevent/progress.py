"""Progress bars and messages on the console."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(
    title: str, unit: str, items: Iterable[Any] | None = None, disable: bool = False, **options: Any
) -> tqdm:
    """Quick steps show no bar, and a log file, which keeps every redrawing, gets two a minute."""
    interval = 0.2 if sys.stderr.isatty() else 30
    options |= {"disable": True} if disable else {}  # False would overrule a worker's TQDM_DISABLE.
    return tqdm(items, desc=title, unit=f" {unit}", delay=1, mininterval=interval, maxinterval=30, **options)


def log_to_console(level: int) -> None:
    logger = logging.getLogger("bioevent")
    logger.handlers, logger.propagate = [_AboveProgressBars()], False
    logger.setLevel(level)


class _AboveProgressBars(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        tqdm.write(prefix + record.getMessage(), file=sys.stderr)
