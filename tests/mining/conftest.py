from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from bioevent.commands.config import compose_config, to_settings
from bioevent.corpora.corpus import SAMPLE
from bioevent.mining.run import mine
from bioevent.settings import PredictSettings

MODEL = Path(__file__).parents[1] / "released" / "1"


@cache
def settings(*overrides):
    config = compose_config("predict", [f"checkpoint={MODEL}", f"input={SAMPLE}", "output=x", *overrides])
    return to_settings(config, PredictSettings)


@pytest.fixture
def predict(tmp_path):
    """Runs in this process, by default a released model on the sample. Returns the summary and the bytes."""

    def predict(name, *overrides, **changes):
        output = tmp_path / name
        summary = mine(replace(settings("device=cpu", "cores=1", *overrides), output=str(output), **changes))
        if output.is_file():
            return summary, output.read_bytes()
        return summary, {str(p.relative_to(output)): p.read_bytes() for p in output.rglob("*") if p.is_file()}

    predict.model = MODEL
    return predict
