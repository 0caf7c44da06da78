"""Chunks worked on by this machine's cores, and taken back in their order."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from bioevent.mining.chunks import Chunk
from bioevent.mining.job import Job, Result, run_on_worker
from bioevent.workers import Workers

if TYPE_CHECKING:
    from bioevent.model.extractor import Extractor

# With fewer chunks than this, starting workers costs more than it saves.
FEWEST_CHUNKS_TO_SHARE = 3


def run_on_cores(
    job: Job, extractor: "Extractor", chunks: Iterator[Chunk]
) -> Generator[tuple[Chunk, Result], None, None]:
    """A GPU is fed by one process, unless `cores` asks for more."""
    from bioevent.model.devices import choose_device, count_cores

    first, cores = list(islice(chunks, FEWEST_CHUNKS_TO_SHARE)), 1
    if len(first) == FEWEST_CHUNKS_TO_SHARE:
        on_cpu = choose_device(job.settings.device) == "cpu"
        cores = count_cores(job.settings.cores) if on_cpu else job.settings.cores or 1
    with Workers(cores, warm_up=partial(run_on_worker, job, [])) as workers:
        yield from workers.map(_Miner(job, extractor), chain(first, chunks))


@dataclass
class _Miner:
    """It goes to a worker without the extractor, since a worker has loaded its own."""

    job: Job
    extractor: "Extractor | None" = None

    def __call__(self, chunk: Chunk) -> Result:
        if self.extractor:
            return self.job.run(self.extractor, chunk.documents)
        return run_on_worker(self.job, chunk.documents)

    def __reduce__(self) -> tuple[type["_Miner"], tuple[Job]]:
        return _Miner, (self.job,)
