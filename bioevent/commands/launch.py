"""Runs a command under Hydra, and turns what can go wrong into one line and an exit status."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from types import FrameType
from typing import Any, NoReturn

import hydra
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from tqdm import tqdm

from bioevent.commands.config import SCHEMAS, explain, quote, to_settings
from bioevent.errors import SKIPPED_RECORDS, BioeventError, InputError, Interrupted
from bioevent.progress import log_to_console
from bioevent.settings import CONF

log = logging.getLogger("bioevent")


def launch(command: str, run: Callable[[Any], object], typed: bool = True) -> None:
    """`run` is given the command's settings, or if not `typed`, Hydra's config. A sweeper gets its result."""
    if {"-h", "--help"} & {*sys.argv}:  # Hydra would spend half a second listing config groups.
        print(OmegaConf.select(OmegaConf.load(CONF / f"{command}.yaml"), "hydra.help.template"))
        return
    keys = {field.name for field in fields(SCHEMAS[command])}
    for name in (argument[2:].partition("=")[0] for argument in sys.argv if argument.startswith("--")):
        if name in keys:
            _stop(f"error: settings take no dashes; write {name}=VALUE", 2)
    # A Greek letter in a message must not end a command whose output has another encoding.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Annotations and parses are millions of small objects, which the default would scan over and over.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Or Python would scan all of torch's objects on its way out.
    # torch's idle threads spin for milliseconds, which slows two runs on the same cores tenfold or more.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    # Hydra then lets errors through, rather than print their tracebacks itself.
    os.environ["HYDRA_FULL_ERROR"] = "1"
    sweeping = bool({"-m", "--multirun"} & {*sys.argv})
    sys.argv[1:] = [quote(argument, sweeping) for argument in sys.argv[1:]]
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)

    def job(config: DictConfig) -> object:
        # Inside the job, since a launcher may run it in another process.
        log_to_console(logging.INFO)
        # Hydra adds a line of its own to an error, which in a sweep usefully names the job.
        with nullcontext() if sweeping else _errors_as_lines(command):
            return run(to_settings(config, SCHEMAS[command]) if typed else config)

    with _errors_as_lines(command):
        hydra.main(str(CONF), command, version_base="1.3")(job)()


@contextmanager
def skipping_bad_records() -> Iterator[Callable[[InputError], None]]:
    """Gives a function that reports a bad record. If it was called, the exit status says so."""
    skipped = 0

    def skip(error: InputError) -> None:
        nonlocal skipped
        skipped += 1
        log.warning("skipped %s", error.problems[0])

    yield skip
    exit_if_skipped(skipped)


def exit_if_skipped(skipped: int) -> None:
    """Ends a command whose output is whole but for this many bad records."""
    if skipped:
        log.warning("bad records skipped: %d", skipped)
        sys.exit(SKIPPED_RECORDS)


@contextmanager
def _errors_as_lines(command: str) -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        _stop(f"error: {explain(error, command)}", 2)
    except BioeventError as error:
        _stop(f"error: {error}", 1)
    except OSError as error:
        _stop(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}", 1)
    except Interrupted as stop:
        name = signal.Signals(stop.signal_number).name
        _stop("; ".join(filter(None, [f"Stopped by {name}", stop.remedy])), 128 + stop.signal_number)


def _interrupt(number: int, frame: FrameType | None) -> None:
    """At once, even in mid-save: every file is written atomically."""
    raise Interrupted(number)


def _stop(message: str, status: int) -> NoReturn:
    tqdm.write(message, file=sys.stderr)
    sys.exit(status)
