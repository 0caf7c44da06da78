"""`python -m bioevent.train`: train a model, and score it on documents that it has not seen."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from bioevent.commands.config import PATH_KEYS, as_overrides, compose_config, named_corpus, to_settings
from bioevent.commands.launch import launch
from bioevent.errors import BioeventError
from bioevent.scoring.report import Report
from bioevent.settings import TrainSettings
from bioevent.storage import CONFIG_FILE, REPORT_FILE


def configure(*overrides: str) -> TrainSettings:
    """The settings that these command-line overrides give, for `bioevent.training.run.train`."""
    return _settings(compose_config("train", overrides), overrides)


def train_model(*overrides: str, **settings: Any) -> Report | None:
    """`bioevent train` as one call: `train_model(corpus="sample", training={"epochs": 3}, output="run")`.

    Settings may also be written as on the command line: `train_model("corpus=sample", "training.epochs=3")`.
    """
    from bioevent.training.run import train

    return train(configure(*overrides, *as_overrides(settings)))


def main(config: DictConfig) -> None:
    hydra = HydraConfig.get()
    settings = _settings(config, hydra.overrides.task)
    if hydra.mode == RunMode.MULTIRUN:
        if settings.resume or settings.trainer.devices * settings.trainer.num_nodes > 1:
            raise BioeventError(
                "-m goes with neither resume= nor several devices; start such runs one by one"
            )
        if config.output and Path(config.output, CONFIG_FILE).exists():
            raise BioeventError(f"{config.output} holds a run; give the sweep another output=")
        job = f"{hydra.job.num}-{settings.event_type}"
        settings.output = str(Path(config.output or hydra.sweep.dir, job).absolute())

    from bioevent.training.run import train  # Only now, so that --help and typos need no torch.

    if report := train(settings):
        print(f"\n{report.table()}")


def _settings(config: DictConfig, overrides: Sequence[str]) -> TrainSettings:
    # Absolute, so that a run can be resumed from anywhere.
    for key in PATH_KEYS:
        if path := OmegaConf.select(config, key):
            OmegaConf.update(config, key, str(Path(path).absolute()))
    config.extra = [str(Path(name).absolute()) if "/" in name else name for name in config.extra]
    settings = to_settings(_resumed(config, overrides) if config.resume else config, TrainSettings)
    settings.extra_corpora = [named_corpus(name) for name in settings.extra if name != settings.corpus.name]
    if not settings.output:
        # The random part keeps apart runs that start in the same second, as a cluster's do.
        name = (
            f"{settings.corpus.name}-{settings.event_type}-{datetime.now():%Y%m%d-%H%M%S}-{uuid4().hex[:4]}"
        )
        settings.output = str(Path("runs", name).absolute())
    return settings


def _resumed(config: DictConfig, overrides: Sequence[str]) -> DictConfig:
    """The run's own config. Overrides may repeat what it says, but change only the hardware."""
    folder = Path(config.resume)
    if not (folder / CONFIG_FILE).is_file():
        raise BioeventError(f"{folder} holds no {CONFIG_FILE}; set resume= to the output folder of a run")
    if (folder / REPORT_FILE).exists():
        raise BioeventError(
            f"the run in {folder} has finished; to train its model further, use init={folder}"
        )
    saved = OmegaConf.merge(config, OmegaConf.load(folder / CONFIG_FILE))
    assert isinstance(saved, DictConfig)
    saved.output = saved.resume = str(folder)
    for key in (re.split("[=@]", override.lstrip("+~"))[0] for override in overrides):
        value = OmegaConf.select(config, key)
        if key.split(".")[0] in ("trainer", "cores"):
            OmegaConf.update(saved, key, value)
        elif not isinstance(value, DictConfig) and value != OmegaConf.select(saved, key):
            raise BioeventError(f"the run in {folder} was started with another {key}; give resume= alone")
    return saved


if __name__ == "__main__":
    launch("train", main, typed=False)
