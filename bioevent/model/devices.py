"""Chooses the CPU or a GPU, and how many of the CPU's cores to use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from bioevent.errors import BioeventError


def choose_device(wanted: str) -> str:
    """auto, cpu or gpu to torch's name for it. Of several processes on a node, each takes its own GPU."""
    if wanted not in ("auto", "cpu", "gpu"):
        raise BioeventError(f"device is '{wanted}'; choose one of: auto, cpu, gpu")
    if wanted == "gpu" and not torch.cuda.is_available():
        raise BioeventError(
            f"a GPU was asked for, but torch {torch.__version__} sees none; install a CUDA build of torch, "
            "or leave the setting out to use the CPU"
        )
    if wanted == "cpu" or not torch.cuda.is_available():
        return "cpu"
    local_rank = int(os.environ.get("LOCAL_RANK") or os.environ.get("SLURM_LOCALID") or 0)
    return f"cuda:{local_rank % torch.cuda.device_count()}"


def count_cores(wanted: int | None) -> int:
    """By default as many as torch would use, which heeds OMP_NUM_THREADS and the process's affinity."""
    return wanted or torch.get_num_threads()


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
