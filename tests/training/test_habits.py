"""What users of Lightning and Hydra expect: trial runs, any logger, and a score for a sweeper."""

import csv
import shutil
import sys
import threading
from types import SimpleNamespace

import pytest
from hydra.types import RunMode
from omegaconf import OmegaConf
from pytorch_lightning.loggers import Logger
from running import TINY, call, report, train_tiny

from bioevent import train
from bioevent.commands.config import compose_config
from bioevent.commands.sweeps import Sweep
from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.training import run, tracking

pytestmark = pytest.mark.slow


class Recorder(Logger):
    name = version = "recorder"

    def __init__(self, project=None):
        super().__init__()
        self.project, self.settings, self.metrics, self.statuses = project, {}, [], []
        self.has_metrics, self.is_down = threading.Event(), False
        sys.modules["recording"].made.append(self)

    def log_hyperparams(self, params):
        self.settings |= params

    def log_metrics(self, metrics, step=None):
        self.has_metrics.set()
        if self.is_down:
            raise OSError("the server is down")
        self.metrics += [(name, step, value) for name, value in metrics.items()]

    def finalize(self, status):
        self.statuses.append(status)


@pytest.fixture
def made(monkeypatch):
    """The loggers that `trainer.logger=recording.Recorder` has made."""
    monkeypatch.setitem(sys.modules, "recording", SimpleNamespace(Recorder=Recorder, made=[]))
    return sys.modules["recording"].made


def test_a_logger_sees_one_run_with_every_network_and_limited_batches(tmp_path, made):
    trainer = {
        "logger": "recording.Recorder",
        "logger_options": {"project": "secret"},
        "limit_train_batches": 2,
    }
    result = train.train_model(*TINY, "training.epochs=2", trainer=trainer, output=tmp_path)
    (logger,) = made
    assert (logger.project, logger.statuses) == ("secret", ["success"])
    assert logger.settings["training.epochs"] == 2 and "secret" not in logger.settings.values()
    for network, epochs in {"all": [1, 2], "syntax.parser": [1, 2, 3], "entity.tagger": [1, 2, 3]}.items():
        assert [step for name, step, _ in logger.metrics if name == f"{network}/train/loss"] == epochs
    assert ("score/events_f1", 0, result.events.f1) in logger.metrics
    with (tmp_path / "logs/all/version_0/metrics.csv").open() as file:
        assert [row["step"] for row in csv.DictReader(file)] == ["2", "4"]


def test_epochs_are_sent_during_the_run_and_again_after_a_failure(tmp_path, made, monkeypatch, caplog):
    monkeypatch.setattr(tracking, "SECONDS_BETWEEN_LOOKS", 0.01)
    table = tmp_path / "fold-1/logs/all/version_0/metrics.csv"
    table.parent.mkdir(parents=True)
    table.write_text("epoch,step,train/loss,devel/event_f1\n1,9,0.5,\n2,18,0.")
    tracker = tracking.Tracker(train.configure("trainer.logger=recording.Recorder").trainer, tmp_path)
    (logger,) = made
    logger.is_down = True
    with pytest.raises(KeyError), tracker.following({}):
        assert logger.has_metrics.wait(10)
        while "the run goes on: the server is down" not in caplog.text:
            logger.has_metrics.wait(0.01)
        logger.is_down = False
        raise KeyError
    assert (logger.metrics, logger.statuses) == ([("fold-1/all/train/loss", 1, 0.5)], ["failed"])


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["trainer.logger=wandb"], "run: pip install wandb"),
        (["trainer.logger=mlflow"], "run: pip install mlflow"),
        (["trainer.logger=tensorboard"], "run: pip install tensorboard"),
        (["trainer.logger=not_installed.Logger"], "No module named 'not_installed'"),
        (["trainer.logger=wnadb"], "choose one of: csv, tensorboard, wandb, mlflow"),
        (["trainer.logger=pathlib.Path"], "no subclass of"),
        (["trainer.logger=recording.Recorder", "trainer.logger_options={projcet:a}"], "projcet"),
        (["trainer.logger_options={project:a}"], "takes no trainer.logger_options"),
    ],
)
def test_a_logger_that_cannot_be_made_is_reported_before_any_reading(
    tmp_path, made, monkeypatch, overrides, message
):
    monkeypatch.setattr("pytorch_lightning.loggers.wandb._WANDB_AVAILABLE", False)
    monkeypatch.setattr("pytorch_lightning.loggers.mlflow._MLFLOW_AVAILABLE", False)
    for name in ("_TENSORBOARD_AVAILABLE", "_TENSORBOARDX_AVAILABLE"):
        monkeypatch.setattr(f"lightning_fabric.loggers.tensorboard.{name}", False)
    with pytest.raises(BioeventError, match=message):
        train_tiny(tmp_path / "run", "corpus.devel=nowhere", *overrides)
    assert not any(tmp_path.iterdir())


def test_a_fast_dev_run_takes_one_step_of_each_network_and_keeps_nothing(tmp_path, made, monkeypatch):
    steps, save_and_score = {}, run._save_and_score

    def look(checkpoint, folder, *arguments):
        for table in folder.glob("logs/*/*/metrics.csv"):
            steps[table.parts[-3]] = [row["step"] for row in csv.DictReader(table.read_text().splitlines())]
        return save_and_score(checkpoint, folder, *arguments)

    monkeypatch.setattr(run, "_save_and_score", look)
    result = train_tiny(tmp_path / "run", "trainer.fast_dev_run=true", "trainer.logger=recording.Recorder")
    assert steps == {"all": ["1"], "syntax.parser": ["1"], "entity.tagger": ["1"]}
    assert 0 < result.documents < len(list(SAMPLE.glob("devel/*.txt")))
    assert not any(tmp_path.iterdir()) and not made[0].settings


def test_a_tuning_sweeper_gets_the_f1_of_a_holdout_and_devel_is_never_read(tmp_path, monkeypatch):
    devel = shutil.copytree(SAMPLE / "devel", tmp_path / "devel")
    for path in devel.glob("*.a2"):
        path.write_bytes(b"\xff not gold")
    hydra = OmegaConf.create({"overrides": {"task": []}, "job": {"num": 0}, "mode": RunMode.MULTIRUN})
    hydra.sweeper = {"_target_": "a.TuningSweeper", "direction": "minimize"}
    monkeypatch.setattr(train.HydraConfig, "get", lambda: hydra)
    config = OmegaConf.create({"hydra": hydra})
    Sweep().on_multirun_start(config)
    assert config.hydra.sweeper.direction == "maximize"

    overrides = [*TINY, f"corpus.devel={devel}", f"output={tmp_path / 'sweep'}"]
    f1, job = train.main(compose_config("train", overrides)), tmp_path / "sweep" / "0-all"
    assert (report(job)["split"], report(job)["events"]["f1"]) == ("held-out part of train", f1)
    call(
        "evaluate", "corpus=sample", "split=train", f"predictions={job}", f"report={tmp_path / 'again.json'}"
    )
    assert report(tmp_path / "again.json")["events"] == report(job)["events"]

    hydra.job.num = 1
    with pytest.raises(BioeventError, match=r"give corpus\.holdout= a share above 0"):
        train.main(compose_config("train", [*overrides, "corpus.holdout=0"]))
