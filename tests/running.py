"""Helpers for tests that run the commands."""

import json
import os
import subprocess
import sys
from importlib import import_module

import bioevent
from bioevent.commands.config import SCHEMAS, compose_config, to_settings

# Learns little, but takes every step that a real run takes.
TINY = (
    "corpus=sample",
    "model.lstm_size=24",
    "model.tree_size=16",
    "model.pair_size=24",
    "tagger.size=16",
    "tagger.epochs=3",
    "syntax.size=16",
    "syntax.epochs=3",
    "word2vec.size=16",
    "training.learning_rate=0.02",
    "training.batch_tokens=300",
    "training.epochs=6",
    "training.adversarial_noise=0.5",
    "ensemble=1",
    "trainer=cpu",
    "cores=1",
)


def command(name, *overrides):
    return [sys.executable, "-m", f"bioevent.{name}", *map(str, overrides)]


def run(name, *overrides, status=0, cwd=None, env=None, **options):
    environment = os.environ | {key: str(value) for key, value in (env or {}).items()}
    result = subprocess.run(
        command(name, *overrides),
        capture_output=True,
        text=True,
        cwd=cwd,
        env=environment,
        timeout=600,
        **options,
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert result.returncode == status, result.stderr
    return result


def call(name, *overrides):
    """A command other than `train`, in this process."""
    settings = to_settings(compose_config(name, [*map(str, overrides)]), SCHEMAS[name])
    import_module(f"bioevent.{name}").main(settings)


def train_tiny(output, *overrides):
    """In this process, which saves importing torch again."""
    return bioevent.train_model(*TINY, f"output={output}", *overrides)


def report(path):
    return json.loads((path / "report.json" if path.is_dir() else path).read_text())


def weights(checkpoint):
    from bioevent.model.checkpoint import load_checkpoint

    return [model.network.state_dict() for model in load_checkpoint(checkpoint).models]
