"""The README's commands, run as they are written. `sample_run` is its first."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from running import report

import bioevent
from bioevent.__main__ import VERBS
from bioevent.commands.config import SCHEMAS, compose_config
from bioevent.corpora.corpus import SAMPLE

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
LINES = re.findall(r"^bioevent \w+ \S+=.*", README, re.MULTILINE)


def shell(line, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    return subprocess.run(shlex.split(line), cwd=folder, env=environment, capture_output=True, text=True)


def test_the_commands_on_the_sample_run(sample_run, tmp_path):
    assert "python -m bioevent.train corpus=sample output=runs/sample" in README
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs" / "sample").symlink_to(sample_run)
    results = [shell(line, tmp_path) for line in LINES if "sample" in line]
    assert [result.returncode for result in results] == [0] * 4, [result.stderr for result in results]
    trained = report(sample_run)["events"]
    assert re.search(rf"all events +{trained['gold']} .* {trained['f1']:.2f}\n", results[0].stdout)
    gold, answers = bioevent.read(SAMPLE / "devel"), bioevent.read(tmp_path / "runs" / "answers")
    assert bioevent.Scorer("genia", 1).score(gold, answers).events.f1 == trained["f1"]
    assert f"events {trained['f1']:.2f}" in (tmp_path / "runs" / "errors.html").read_text(encoding="utf-8")
    table = pd.read_csv(tmp_path / "runs" / "events.csv")
    assert len(table) == int(re.search(r"events: (\d+)", results[3].stderr)[1]) > trained["gold"] / 2
    assert "TRAF2" in (tmp_path / "runs" / "errors.html").read_text(encoding="utf-8")
    assert "Phosphorylation,phosphorylation,Theme=" in (tmp_path / "runs" / "events.csv").read_text("utf-8")


@pytest.mark.parametrize("line", LINES + re.findall(r"^\| `(\w+ \S+=[^`]*)` \|", README, re.MULTILINE))
def test_the_commands_that_need_data_have_valid_settings(line):
    verb, *overrides = shlex.split(line.removeprefix("bioevent "))
    config = compose_config(verb, overrides)
    assert {override.split("=")[0].split(".")[0] for override in overrides} <= {*config, "experiment"}


def test_the_console_command_has_every_verb(tmp_path):
    assert VERBS.keys() == SCHEMAS.keys()
    assert "facts=FILE" in shell("bioevent label --help", tmp_path).stdout
    assert "write input=VALUE" in shell("bioevent predict --input x", tmp_path).stderr
    mistaken = shell("bioevent trian", tmp_path)
    assert (mistaken.returncode, "choose one of: train" in mistaken.stderr) == (2, True)


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub("`[^`]*`", "", page.read_text(encoding="utf-8").replace("```", ""))
    for target, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
