"""A real model in real processes, which are killed."""

import signal
import socket
import subprocess
import sys
import time

import pytest
from running import run

from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.mining import cluster
from bioevent.mining.job import Job
from bioevent.mining.journal import Journal

pytestmark = pytest.mark.slow
# The command, which kills itself halfway through writing its third chunk.
DYING = """
import os, runpy, signal
from bioevent.mining.journal import Journal
add = Journal.add
def dying(journal, name, text):
    if journal.state.chunks == 3:
        add(journal, name, text[: len(text) // 2])
        os.kill(os.getpid(), signal.SIGKILL)
    add(journal, name, text)
Journal.add = dying
runpy.run_module("bioevent.predict", run_name="__main__")
"""


def test_the_same_command_goes_on_after_sigkill(predict, tmp_path):
    arguments = [
        f"checkpoint={predict.model}",
        f"input={SAMPLE}",
        "chunk=2000",
        "device=cpu",
        "output=out.jsonl",
    ]
    assert (
        subprocess.run([sys.executable, "-c", DYING, *arguments], cwd=tmp_path).returncode == -signal.SIGKILL
    )
    part = (tmp_path / "out.jsonl").read_bytes()
    summary, whole = predict("whole.jsonl", chunk=2000)
    assert 0 < len(part) < len(whole)
    assert predict("out.jsonl", chunk=2000) == (summary, whole)


def test_skipped_records_show_in_the_exit_status(predict, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"id": 1, "text": "A.", "entities": []}\n{"id": 2}\n')
    said = run(
        "predict", f"checkpoint={predict.model}", "input=in.jsonl", "output=out", cwd=tmp_path, status=3
    )
    assert 'skipped in.jsonl:2: the record has no "text"' in said.stderr
    assert (tmp_path / "out" / "1.txt").read_text() == "A."


def test_two_cores_write_what_one_does(predict, monkeypatch):
    alone, run_here, chunks_here = predict("alone.jsonl", chunk=1), Job.run, []

    def slowly(job, extractor, documents):
        """Until the worker has started, and has taken a chunk."""
        if len(chunks_here) == journal_chunks[0]:
            time.sleep(1)
        chunks_here.append(documents)
        return run_here(job, extractor, documents)

    journal_chunks, write = [0], Journal.write

    def counting(journal, *chunk):
        journal_chunks[0] += 1
        write(journal, *chunk)

    monkeypatch.setattr(Job, "run", slowly)
    monkeypatch.setattr(Journal, "write", counting)
    assert predict("shared.jsonl", chunk=1, cores=2) == alone
    assert len(chunks_here) < journal_chunks[0]


def test_the_workers_of_a_machine_take_different_gpus():
    script = """
import sys, torch
torch.cuda.is_available, torch.cuda.device_count = lambda: True, lambda: 2
from bioevent.model.devices import choose_device, take_own_gpu
take_own_gpu()
print(choose_device("auto"), flush=True)
sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, "-c", script], **pipes) as first,
        subprocess.Popen([sys.executable, "-c", script], **pipes) as second,
    ):
        assert {first.stdout.readline(), second.stdout.readline()} == {"cuda:0\n", "cuda:1\n"}


@pytest.fixture
def dask(tmp_path):
    """A scheduler's address on loopback, and its two worker processes."""
    distributed = pytest.importorskip("distributed")
    local = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with distributed.LocalCluster(n_workers=0, **local) as scheduler:
        command = [sys.executable, "-m", "dask", "worker", scheduler.scheduler_address, "--host=127.0.0.1"]
        command += ["--nthreads=1", "--no-nanny", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        workers = [subprocess.Popen([*command, f"--local-directory={tmp_path / name}"]) for name in "ab"]
        try:
            scheduler.wait_for_workers(2, timeout=120)
            yield scheduler.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_writes_what_one_machine_does_though_a_worker_dies(predict, dask, monkeypatch):
    address, workers = dask
    local = predict("local.jsonl", chunk=1)
    assert local[1].count(b'"trigger"') > 100
    assert predict("both.jsonl", chunk=1, scheduler=address) == local

    write = Journal.write

    def killing(journal, *chunk):
        workers[0].kill()
        write(journal, *chunk)

    monkeypatch.setattr(Journal, "write", killing)
    assert predict("survivor.jsonl", chunk=1, scheduler=address) == local
    assert [worker.poll() for worker in workers] == [-signal.SIGKILL, None]


def test_a_scheduler_that_is_not_there_is_named(predict, monkeypatch, tmp_path):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(BioeventError, match="no Dask scheduler answers"):
            predict("out", scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert not list(tmp_path.iterdir())
