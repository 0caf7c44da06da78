"""Every recipe, on a simulated GPU that fails on any tensor left on the CPU."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from made import write_bert, write_related_corpus
from running import TINY

from bioevent.corpora.corpus import SAMPLE

pytestmark = pytest.mark.slow
SIMULATION = Path(__file__).with_name("simulated_device.py")


def test_every_recipe_stays_on_the_device_and_seldom_waits_for_it(tmp_path):
    bert = f"model.transformer={write_bert(tmp_path / 'bert')}"
    short = "training.epochs=1", "training.validations=0", "tagger.epochs=0"
    shutil.copytree(SAMPLE / "train", other := tmp_path / "other")
    (names := tmp_path / "names.txt").write_text("STAT3\nTRAF2\n")
    coupled = "tagger.epochs=1", f"tagger.unlabelled={other}", f"tagger.dictionary={names}"
    facts = *write_related_corpus(tmp_path / "facts", events=False), "corpus.bags=true"
    extra = write_related_corpus(tmp_path / "extra", events=True)
    recipes = {
        "default": ["training.validations=1"],
        "one type": [*short, "event_type=Binding", "ensemble=2"],
        "paper": [*short, "experiment=paper", "event_type=Binding"],
        "relations": [*short, *write_related_corpus(tmp_path / "related", events=True)],
        "bags": [*short, *write_related_corpus(tmp_path / "bags", events=True), "corpus.bags=true"],
        "frozen transformer": [*short, bert],
        "tuned transformer": [*short, bert, "training.transformer_learning_rate=1e-3"],
        "fine-tuning": [*short, f"init={tmp_path / '0'}"],
        "more corpora": [*short, *extra, f"extra=[{other}]"],
        "signalling": [*short, *facts, f"events_from={other}", "ensemble=2", *coupled],
    }
    arguments = [json.dumps([*TINY, "syntax.epochs=1", *overrides]) for overrides in recipes.values()]
    ran = subprocess.run([sys.executable, SIMULATION, tmp_path, *arguments], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-3000:]

    results = dict(zip(recipes, map(json.loads, ran.stdout.splitlines()), strict=True))
    for name, result in results.items():
        on_device, on_cpu = result["answers"]
        assert on_device == on_cpu, name
        assert max(result["waits"].values()) <= 2, (name, result["waits"])
    # The one wait is for the false triggers, which decide the size of the rest of the step.
    assert results["default"]["waits"] == {"ParserNetwork": 0, "SpanNetwork": 0, "Network": 1}
    assert any("Theme=" in answer for document in results["default"]["answers"][0] for answer in document)


def test_the_simulation_notices_a_tensor_left_behind():
    script = "from simulated_device import *\nwith Simulation(): torch.ones(2, device=DEVICE) + torch.ones(2)"
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=SIMULATION.parent, capture_output=True, text=True
    )
    assert "was given a CPU tensor" in ran.stderr
