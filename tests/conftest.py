import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from lexicons import FILES
from running import run, train_tiny

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


# These run whole commands, train a model or start a browser.
SLOW_FILES = (
    "commands/*",
    "test_browser.py",
    "test_command.py",
    "test_network_page.py",
    "test_packaging.py",
    "test_readme.py",
    "test_tagger.py",
    "test_transformer.py",
)


def pytest_collection_modifyitems(items):
    """Whatever needs a trained model or the real corpora is slow, besides the tests that say so."""
    for item in items:
        if {"sample_run", "tiny_run", "data"} & set(item.fixturenames) or any(
            map(item.path.match, SLOW_FILES)
        ):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the tests, and the commands that they start, out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def small_lexicon(tmp_path_factory, monkeypatch):
    """So that nothing is downloaded."""
    data = tmp_path_factory.getbasetemp() / "small-lexicon"
    (data / "lexicon/famplex").mkdir(parents=True, exist_ok=True)
    for name, text in FILES.items():
        (data / "lexicon" / name).write_text(text, encoding="utf-8")
    monkeypatch.setenv("BIOEVENT_DATA", str(data))


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora (`corpora/`) and official scorer counts (`scoring/`)."""
    if not os.environ.get("BIOEVENT_DATA"):
        pytest.skip("needs the shared-task data: set BIOEVENT_DATA")
    return Path(os.environ["BIOEVENT_DATA"])


@pytest.fixture(scope="session")
def sample_run(tmp_path_factory, private_cache):
    """The README's first command, with no data folder and no Stanza models to fall back on."""
    folder = tmp_path_factory.mktemp("sample")
    nowhere = {"BIOEVENT_DATA": folder / "none", "STANZA_RESOURCES_DIR": folder / "none"}
    run("train", "corpus=sample", cwd=folder, env=nowhere)
    (output,) = (folder / "runs").iterdir()
    return output


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory, private_cache):
    output = tmp_path_factory.mktemp("tiny") / "run"
    train_tiny(output)
    return output
