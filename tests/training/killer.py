"""Kills a training run twenty times and resumes it, and prints how many kills landed in a save.

The runs are forked, which spares importing torch for each.
"""

import os
import random
import shutil
import signal
import sys
import time
from pathlib import Path

import gensim  # noqa: F401
import torch._dynamo  # noqa: F401

from bioevent.model.checkpoint import load_tensors
from bioevent.train import configure
from bioevent.training.run import train

OUTPUT = Path("killed")
SAVED = OUTPUT / "logs" / "all" / "resume.pt"


def saves_begun():
    return set(SAVED.parent.glob(".partial*"))


def last_save():
    return SAVED.exists() and SAVED.stat().st_mtime_ns


def wait_for_change(state, before):
    deadline = time.monotonic() + 60
    while state() == before and not (OUTPUT / "report.json").exists() and time.monotonic() < deadline:
        time.sleep(0.0002)


def main():
    chance, kills, in_save = random.Random(0), 0, 0
    while kills < 20:
        begun, saved = saves_begun(), last_save()
        if not (child := os.fork()):
            started = (OUTPUT / "config.yaml").exists()
            train(configure(f"resume={OUTPUT}") if started else configure(*sys.argv[1:], f"output={OUTPUT}"))
            os._exit(0)
        # By turns: while it starts up, some time after a save, and in a save.
        if kills % 3 == 0:
            time.sleep(chance.uniform(0, 0.6))
        elif kills % 3 == 1:
            wait_for_change(last_save, saved)
            time.sleep(chance.uniform(0, 0.2))
        else:
            wait_for_change(saves_begun, begun)
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] in (0, signal.SIGKILL), "the run failed"
        if (OUTPUT / "report.json").exists():  # A fast machine can finish first.
            shutil.rmtree(OUTPUT)
            continue
        kills += 1
        in_save += saves_begun() != begun
        if SAVED.exists():
            load_tensors(SAVED)
    print(in_save)


if __name__ == "__main__":
    main()
