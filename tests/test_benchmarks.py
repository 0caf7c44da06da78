"""The benchmarks that reach into the package, and would go wrong in silence."""

import subprocess
import sys
from pathlib import Path

import pytest
from running import TINY

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["no_tree", "apart"])
def test_an_ablation_reaches_the_network(name, tmp_path):
    command = [
        sys.executable,
        BENCHMARKS / "ablation.py",
        name,
        *TINY,
        "training.epochs=1",
        "tagger.epochs=0",
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "all events" in result.stdout
