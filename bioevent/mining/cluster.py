"""Chunks worked on by a Dask cluster, and taken back in their order."""

import logging
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from typing import Any

from bioevent.annotation.document import Document
from bioevent.errors import BioeventError
from bioevent.mining.chunks import Chunk
from bioevent.mining.job import Job, Result, run_on_worker

log = logging.getLogger(__name__)

# Enough that no worker idles while the oldest chunk is awaited, and few enough for memory to stay flat.
CHUNKS_PER_WORKER = 4
CONNECT_SECONDS = 30


def run_on_cluster(
    address: str, job: Job, chunks: Iterable[Chunk]
) -> Generator[tuple[Chunk, Result], None, None]:
    """Dask itself gives the chunks of a worker that dies to another."""
    try:
        import distributed
    except ImportError:
        raise BioeventError('scheduler= needs Dask; install it with pip install ".[dask]"') from None
    # It logs a traceback for a lost connection, which is reported below.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        remedy = "start one with `dask scheduler`, and give its address as tcp://HOST:PORT"
        raise BioeventError(f"no Dask scheduler answers at {address}; {remedy}") from error
    in_flight: deque[tuple[Chunk, Any]] = deque()

    def oldest() -> tuple[Chunk, Result]:
        chunk, future = in_flight.popleft()
        return chunk, future.result()

    try:
        if not client.nthreads():
            log.info("Waiting for workers to join %s", address)
            client.wait_for_workers(1)
        for chunk in chunks:
            # A CoNLL-U file is looked for beside the source, from the worker's own directory.
            task = _Task(job, [replace(d, source=d.source and d.source.absolute()) for d in chunk.documents])
            in_flight.append((chunk, client.submit(task.run, pure=False)))
            # Workers come and go on a batch system.
            while len(in_flight) >= CHUNKS_PER_WORKER * max(len(client.nthreads()), 1):
                yield oldest()
        while in_flight:
            yield oldest()
    except distributed.KilledWorker as error:
        remedy = "give the workers more memory, and run the same command again"
        raise BioeventError(f"one chunk's workers died one after another; {remedy}") from error
    except Exception as error:  # A client that has lost its scheduler fails in many ways.
        if isinstance(error, CancelledError | distributed.comm.CommClosedError) or client.status != "running":
            raise BioeventError(f"lost the scheduler at {address}; run the same command again") from error
        raise
    finally:
        client.close()


@dataclass(frozen=True)
class _Task:
    """Sent whole, since Dask would search a function's arguments, annotation by annotation, for futures."""

    job: Job
    documents: list[Document]

    def run(self) -> Result:
        return run_on_worker(self.job, self.documents)
