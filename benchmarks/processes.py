"""Timing a whole process, from an empty cache."""

import os
import subprocess
import sys
import tempfile
import time
from typing import Any


def measure(*arguments: object, cache: str | None = None, **options: Any) -> tuple[float, float]:
    """The seconds and peak megabytes of `python ARGUMENTS` (on Linux)."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as said:
        environment = os.environ | {"XDG_CACHE_HOME": cache or empty}
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], env=environment, stdout=said, stderr=said, **options
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            said.seek(0)
            sys.exit(said.read().decode())
        return time.perf_counter() - start, usage.ru_maxrss / 1024
