"""Progress bars that behave alike everywhere."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(title: str, unit: str, items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    """Quick steps show no bar, and a log file, which keeps every redrawing, gets two a minute."""
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(items, desc=title, unit=f" {unit}", delay=1, mininterval=interval, maxinterval=30, **options)
