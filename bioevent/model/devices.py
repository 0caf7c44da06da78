"""Chooses the CPU or a GPU, and how many of the CPU's cores to use."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count

import torch
from filelock import FileLock, Timeout

from bioevent.errors import BioeventError
from bioevent.storage import cache_folder


def choose_device(wanted: str) -> str:
    """auto, cpu or gpu to torch's name for it. Of several processes on a node, each takes its own GPU."""
    if wanted not in ("auto", "cpu", "gpu"):
        raise BioeventError(f"device is '{wanted}'; choose one of: auto, cpu, gpu")
    if wanted == "gpu" and torch.backends.mps.is_available():
        raise BioeventError(
            "Apple's GPU is not used, as nothing has been checked on it; leave the setting out for the CPU"
        )
    if wanted == "gpu" and not torch.cuda.is_available():
        raise BioeventError(
            f"a GPU was asked for, but torch {torch.__version__} sees none; install a CUDA build of torch, "
            "or leave the setting out to use the CPU"
        )
    if wanted == "cpu" or not torch.cuda.is_available():
        return "cpu"
    local_rank = int(os.environ.get("LOCAL_RANK") or os.environ.get("SLURM_LOCALID") or 0)
    return f"cuda:{local_rank % torch.cuda.device_count()}"


@cache
def take_own_gpu() -> FileLock | None:
    """Spreads a machine's mining processes over its GPUs: each gets the number of the first free lock."""
    for number in count() if torch.cuda.device_count() > 1 else ():
        lock = FileLock(cache_folder("workers") / f"{socket.gethostname()}-{number}.lock", thread_local=False)
        with suppress(Timeout):
            lock.acquire(blocking=False)
            os.environ["LOCAL_RANK"] = str(number)
            return lock  # The cache holds it until the process ends.
    return None


def count_cores(wanted: int | None) -> int:
    """By default the physical cores, within OMP_NUM_THREADS, the affinity and a container's quota."""
    import loky

    return wanted or min(torch.get_num_threads(), int(loky.cpu_count()))


@contextmanager
def one_thread() -> Iterator[None]:
    """These networks' operations are too small to share among threads, so each core gets a process.

    Results then do not depend on the number of cores, either.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
