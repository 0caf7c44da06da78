"""Shares work among a machine's cores: this process, and a worker process for each further core.

The standard library's pools would run the user's script again in each worker, outlive a parent that is
killed, and leave this process's own core idle.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from bioevent.errors import BioeventError
from bioevent.progress import log_to_console

log = logging.getLogger("bioevent")

Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Callable[[], Any]

# Enough that no core idles while the oldest item is awaited, and few enough for memory to stay flat.
ITEMS_PER_CORE = 3
# A worker has one core, and would draw its progress bars over this process's.
ENVIRONMENT = dict.fromkeys(
    ["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "TQDM_DISABLE"], "1"
)


class Workers:
    """A task goes to the first core that is free, so it must give the same result on any.

    A worker takes seconds to start, and takes no task until it has run `warm_up`. Meanwhile this process
    does the tasks itself, so a small job is not slower for having workers.
    """

    def __init__(self, cores: int = 1, warm_up: Task = os.getpid) -> None:
        self.cores, self._warm_up = cores, warm_up
        self._waiting: dict[Future[Any], Task] = {}  # oldest first
        self._processes: list[_Process] = []
        # Each thread looks after one worker. Threads, and so workers, start only when there are tasks.
        self._pool = ThreadPoolExecutor(max(cores - 1, 1), initializer=self._start_worker)
        self._local = threading.local()
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """Does not wait for unfinished tasks."""
        self._is_closed = True
        self._waiting.clear()
        for process in self._processes:
            process.kill()
        self._pool.shutdown(cancel_futures=True)
        for process in self._processes:
            process.close()

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        """With one core, it runs at once."""
        future: Future[Result] = Future()
        if self.cores == 1:
            future.set_result(function(*arguments))
        else:
            self._waiting[future] = partial(function, *arguments)
            self._pool.submit(self._claim_and_run, future, self._send_to_worker)
        return future

    def result(self, future: Future[Result]) -> Result:
        """Rather than wait idle for it, this process takes on the tasks that no worker has begun."""
        while not future.done() and (waiting := list(self._waiting)):
            self._claim_and_run(future if future in waiting else waiting[0], lambda task: task())
        return future.result()

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[tuple[Item, Result]]:
        """Each item with its result, in order. Only a few items are read ahead."""
        ahead: deque[tuple[Item, Future[Result]]] = deque()
        for item in items:
            ahead.append((item, self.submit(function, item)))
            while ahead and (ahead[0][1].done() or len(ahead) >= ITEMS_PER_CORE * self.cores):
                oldest, future = ahead.popleft()
                yield oldest, self.result(future)
        for oldest, future in ahead:
            yield oldest, self.result(future)

    def _claim_and_run(self, future: Future[Any], execute: Callable[[Task], Any]) -> None:
        if task := self._waiting.pop(future, None):  # Of two threads that want it, only one gets it.
            try:
                future.set_result(execute(task))
            except Exception as error:
                future.set_exception(error)

    def _start_worker(self) -> None:
        with suppress(Exception):  # Its first task then fails for the same reason, and says so.
            self._send_to_worker(self._warm_up)

    def _send_to_worker(self, task: Task) -> Any:
        if not hasattr(self._local, "process"):
            self._local.process = _Process()
            self._processes.append(self._local.process)
        return None if self._is_closed else self._local.process.run(task)


class _Process(subprocess.Popen[bytes]):
    """A Python that runs `_serve`."""

    def __init__(self) -> None:
        environment = (
            os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        )
        command = [sys.executable, "-P", "-m", __name__, str(log.getEffectiveLevel())]
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)

    def run(self, task: Task) -> Any:
        assert self.stdin and self.stdout
        try:
            pickle.dump(pickle.dumps(task), self.stdin)
            self.stdin.flush()
            result, error = pickle.load(self.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise BioeventError(
                "a worker process died, perhaps for lack of memory; resume with fewer cores="
            ) from None
        if error:
            raise error
        return result

    def close(self) -> None:
        self.kill()
        self.communicate()


def _serve() -> None:
    """Takes tasks from standard input, and answers on standard output."""
    tasks: SimpleQueue[bytes] = SimpleQueue()
    # The pipes move off the standard streams. A library's printing would pass for an answer, and on Windows
    # a thread that waits on standard input blocks the import of compiled modules.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                tasks.put(pickle.load(requests))
        os._exit(0)  # The parent has gone, so stop at once, even in mid-task.

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent reports it.
    log_to_console(int(sys.argv[1]))
    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            answer = pickle.dumps((pickle.loads(tasks.get())(), None))
        except Exception as error:
            # Only the user's errors are sure to survive pickling. Any other is a bug, with a traceback.
            is_users = isinstance(error, BioeventError | OSError)
            answer = pickle.dumps((None, error if is_users else RuntimeError(traceback.format_exc())))
        with suppress(BrokenPipeError):
            answers.write(answer)
            answers.flush()


if __name__ == "__main__":
    _serve()
