"""Who may go on with a stopped run."""

from dataclasses import asdict

import pytest
import yaml

from bioevent.errors import BioeventError
from bioevent.storage import LOCK_FILE, require_unused, sole_writer
from bioevent.train import configure


@pytest.fixture
def config():
    saved = asdict(configure("corpus=sample"))
    del saved["other_corpora"]
    return saved


def test_a_run_of_another_release_is_sent_back_to_it(tmp_path, config):
    del config["corpus"]["keep_empty"]
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    with pytest.raises(BioeventError, match=r"started by another release .* finish it with that release"):
        configure(f"resume={tmp_path}")


@pytest.mark.parametrize("text", ["", "a: [", "- a"])
def test_a_damaged_config_is_named(tmp_path, text):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(BioeventError, match="is not a run's config"):
        configure(f"resume={tmp_path}")


def test_a_resumed_run_keeps_its_limit_of_batches(tmp_path, config):
    config["trainer"]["limit_train_batches"] = 3
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    trainer = configure(f"resume={tmp_path}", "trainer=cpu", "trainer.logger=mlflow").trainer
    assert (trainer.limit_train_batches, trainer.accelerator, trainer.logger) == (3, "cpu", "mlflow")
    with pytest.raises(BioeventError, match=r"started with another trainer\.limit_train_batches"):
        configure(f"resume={tmp_path}", "trainer.limit_train_batches=4")


@pytest.mark.slow
def test_two_runs_cannot_resume_one_folder(tmp_path, config):
    from bioevent.training.run import train

    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    settings = configure(f"resume={tmp_path}")
    with sole_writer(tmp_path):
        with pytest.raises(BioeventError, match="another run is writing"):
            train(settings)
        (tmp_path / "report.json").touch()
    with pytest.raises(BioeventError, match="has just finished"):
        train(settings)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.yaml", "report.json"]


def test_a_lock_leaves_nothing_in_the_way(tmp_path):
    with sole_writer(tmp_path / "runs" / "one"):
        pass
    assert not any(tmp_path.iterdir())
    (tmp_path / LOCK_FILE).touch()  # As a killed run leaves it.
    require_unused(tmp_path, folder=True)
    with sole_writer(tmp_path):
        pass


def test_a_resumed_run_keeps_its_logger_corpus_and_experiment(tmp_path, config):
    config["trainer"]["logger"] = "tensorboard"
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    assert configure(f"resume={tmp_path}", "corpus=sample", "trainer=cpu").trainer.logger == "tensorboard"
    for other in ("corpus=pc13", "experiment=paper"):
        with pytest.raises(BioeventError, match="give resume= alone"):
            configure(f"resume={tmp_path}", other)
