"""Real kills, real signals, a disk that refuses, and two processes."""

import csv
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from running import TINY, command, report, run, train_tiny, weights

from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.model.checkpoint import load_tensors
from bioevent.train import configure
from bioevent.training.run import train

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's fork, signals and limits"),
]
KILLER = Path(__file__).with_name("killer.py")
LONG = (*TINY, "training.epochs=20", "training.validations=1")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    output = tmp_path_factory.mktemp("unbroken")
    train(configure(*LONG, f"output={output}"))
    return output


def wait_for(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_twenty_kills_leave_a_run_that_ends_as_the_unbroken_one(unbroken, tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    killer = subprocess.run(
        [sys.executable, KILLER, *LONG],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert killer.returncode == 0, killer.stderr
    assert int(killer.stdout.split()[-1]) > 0, "no kill landed in a save"
    assert load_tensors(tmp_path / "killed" / "logs" / "all" / "resume.pt")["global_step"] > 0
    run("train", "resume=killed", cwd=tmp_path, env=environment)
    torch.testing.assert_close(weights(tmp_path / "killed"), weights(unbroken), rtol=0, atol=0)
    assert not list(tmp_path.rglob(".partial*"))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_exits_non_zero_and_says_how_to_resume(unbroken, tmp_path, stop):
    with subprocess.Popen(
        command("train", *LONG, f"output={tmp_path}"), stderr=subprocess.PIPE, text=True
    ) as process:
        wait_for((tmp_path / "logs" / "all" / "resume.pt").exists, process)
        process.send_signal(stop)
        said = process.communicate()[1]
    assert process.returncode == 128 + stop
    assert "Traceback" not in said
    assert said.strip().endswith(f"python -m bioevent.train resume={tmp_path}")

    with pytest.raises(BioeventError, match="started with another seed"):
        configure(f"resume={tmp_path}", "seed=5")
    with pytest.raises(BioeventError, match=r"started with another trainer\.precision"):
        configure(f"resume={tmp_path}", "trainer.precision=bf16-mixed")
    train(configure(f"resume={tmp_path}"))
    torch.testing.assert_close(weights(tmp_path), weights(unbroken), rtol=0, atol=0)
    with pytest.raises(BioeventError, match="has finished"):
        configure(f"resume={tmp_path}")


def test_a_disk_that_refuses_a_save_costs_nothing_already_saved(unbroken, tmp_path):
    import resource

    saved = tmp_path / "logs" / "all" / "resume.pt"
    with subprocess.Popen(
        command("train", *LONG, f"output={tmp_path}"), stderr=subprocess.PIPE, text=True
    ) as process:
        wait_for(saved.exists, process)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (50_000, 50_000))
        said = process.communicate()[1]
    assert process.returncode == 1
    assert f"error: {saved}: File too large" in said
    assert load_tensors(saved)["global_step"] > 0
    train(configure(f"resume={tmp_path}"))
    assert report(tmp_path) == report(unbroken)


def test_a_kill_leaves_the_parse_cache_sound(tmp_path, monkeypatch):
    from bioevent.text.parse_cache import ParseCache

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    script = """
import itertools, sys
from bioevent.text.parse_cache import ParseCache
for first in itertools.count(0, 1000):
    sentences = [(str(i),) for i in range(first, first + 1000)]
    ParseCache("p").fetch(sentences, lambda some: [words[0] * 50 for words in some])
    print(flush=True)
"""
    chance = random.Random(0)
    for _ in range(8):
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            time.sleep(chance.uniform(0, 0.3))
            process.kill()
    sentences = [(str(i),) for i in range(30_000)]
    results = ParseCache("p").fetch(sentences, lambda some: [words[0] * 50 for words in some])
    assert results == [words[0] * 50 for words in sentences]


@pytest.mark.parametrize("recipe", ["event_type=all", "experiment=paper"])
def test_two_processes_train_one_model(tmp_path, recipe):
    """Batches of a sentence or two often have no candidates, and seven documents do not divide by two."""
    (tmp_path / "devel").mkdir()
    for text in sorted((SAMPLE / "devel").glob("*.txt"))[:7]:
        for path in text.parent.glob(f"{text.stem}.*"):
            (tmp_path / "devel" / path.name).write_bytes(path.read_bytes())
    overrides = (
        recipe,
        "event_type=Binding",
        "training.batch_tokens=25",
        "training.epochs=2",
        "training.validations=1",
        "corpus.devel=devel",
    )
    result = run(
        "train",
        *TINY,
        *overrides,
        "trainer.devices=2",
        cwd=tmp_path,
        env={"XDG_CACHE_HOME": tmp_path / "cache"},
    )

    (output,) = (tmp_path / "runs").iterdir()
    assert result.stderr.count("Training word vectors") == 1
    assert result.stdout.count("all events") == 1
    rows = [
        row for path in output.rglob("metrics.csv") for row in csv.DictReader(path.read_text().splitlines())
    ]
    assert [float(row["devel/documents"]) for row in rows if row.get("devel/documents")] == [7]
    assert report(output)["documents"] == 7


def test_sigterm_stops_both_of_two_processes(tmp_path):
    arguments = command("train", *TINY, "training.epochs=500", "trainer.devices=2", f"output={tmp_path}")
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        wait_for((tmp_path / "logs" / "all" / "resume.pt").exists, process)
        process.terminate()
        said = process.communicate(timeout=60)[1]  # The second process holds the pipe until it ends.
    assert process.returncode != 0
    assert f"resume={tmp_path}" in said
    assert "Traceback" not in said


def test_two_runs_at_once_share_one_cache(tiny_run, tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    runs = [
        subprocess.Popen(
            command("train", *TINY), cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True
        )
        for _ in range(2)
    ]
    said = "".join(process.communicate()[1] for process in runs)
    assert said.count("Training word vectors") == 1
    assert [report(output) for output in (tmp_path / "runs").iterdir()] == [report(tiny_run)] * 2


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize("precision", ["32-true", "bf16-mixed", "16-mixed"])
def test_a_gpu_learns_as_the_cpu_does_and_its_model_runs_on_either(unbroken, tmp_path, precision):
    on_gpu = train_tiny(
        tmp_path / "run", *LONG[-2:], "trainer.accelerator=gpu", f"trainer.precision={precision}"
    )
    assert on_gpu.events.f1 > report(unbroken)["events"]["f1"] - 10
    run("evaluate", "checkpoint=run", "corpus=sample", "device=cpu", "report=cpu.json", cwd=tmp_path)
    assert report(tmp_path / "cpu.json")["events"]["f1"] == pytest.approx(on_gpu.events.f1, abs=2)


def test_two_cores_train_the_same_checkpoint_as_one(tmp_path):
    for cores in (1, 2):
        train_tiny(tmp_path / str(cores), "ensemble=2", "event_type=Binding", f"cores={cores}")
    one, two = (load_tensors(tmp_path / name / "model.ckpt") for name in "12")
    for first, second in zip(*([*c["models"], c["tagger"], c["parser"]] for c in (one, two)), strict=True):
        torch.testing.assert_close(first["weights"], second["weights"], rtol=0, atol=0)
