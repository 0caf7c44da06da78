import os
import signal
import subprocess
import sys
import time
from itertools import count, islice
from pathlib import Path

import pytest

from bioevent.errors import BioeventError, InputError
from bioevent.formats.folder import read_folder
from bioevent.workers import ITEMS_PER_CORE, Workers


def test_results_come_in_order_and_input_is_read_only_a_little_ahead():
    items = count()
    with Workers(3) as workers:
        assert list(islice(workers.map(hex, items), 500)) == [(i, hex(i)) for i in range(500)]
    assert next(items) <= 500 + 3 * ITEMS_PER_CORE


def test_a_task_runs_in_a_worker_unless_this_process_would_wait_for_it_to_start():
    with Workers(2) as workers:
        assert workers.submit(os.getpid).result() != os.getpid()
        workers.submit(time.sleep, 60)
        assert workers.result(workers.submit(os.getpid)) == os.getpid()


def test_a_workers_error_is_raised_as_it_is_and_its_printing_does_no_harm(tmp_path):
    with Workers(2) as workers:
        assert workers.submit(os.write, 1, b"noise\n").result() == 6
        with pytest.raises(InputError, match="no such folder"):
            workers.submit(read_folder, tmp_path / "none").result()


def test_a_worker_that_dies_is_one_clear_error():
    with Workers(2) as workers, pytest.raises(BioeventError, match="a worker process died"):
        workers.submit(os._exit, 1).result()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_busy_worker_ends_when_its_parent_is_killed():
    script = """
import os, time
from bioevent.workers import Workers
workers = Workers(2)
print(workers.submit(os.getpid).result(), flush=True)
workers.submit(time.sleep, 60).result()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as parent:
        assert Path("/proc", parent.stdout.readline().decode().strip()).exists()
        parent.send_signal(signal.SIGKILL)
        assert parent.communicate(timeout=20) == (b"", b"")  # The worker holds standard error until it ends.
