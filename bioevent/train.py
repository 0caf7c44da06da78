"""`python -m bioevent.train`: train a model, and score it on documents that it has not seen."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

import yaml
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from bioevent.commands.config import (
    PATH_KEYS,
    as_overrides,
    compose_config,
    is_corpus_folder,
    named_corpus,
    to_settings,
)
from bioevent.commands.launch import launch
from bioevent.commands.sweeps import is_tuning
from bioevent.errors import BioeventError
from bioevent.scoring.report import Report
from bioevent.settings import TrainSettings
from bioevent.storage import CONFIG_FILE, REPORT_FILE

# The settings of `trainer` that decide the model, and so cannot change when a run is resumed.
SCHEDULE_KEYS = ("trainer.precision", "trainer.fast_dev_run", "trainer.limit_train_batches")


def configure(*overrides: str) -> TrainSettings:
    """The settings that these command-line overrides give, for `bioevent.training.run.train`."""
    return _settings(compose_config("train", overrides), overrides)


def train_model(*overrides: str, **settings: Any) -> Report | None:
    """`bioevent train` as one call: `train_model(corpus="sample", training={"epochs": 3}, output="run")`.

    Settings may also be written as on the command line: `train_model("corpus=sample", "training.epochs=3")`.
    """
    from bioevent.training.run import train

    return train(configure(*overrides, *as_overrides(settings)))


def main(config: DictConfig) -> float | None:
    """Returns the run's F1, for a sweeper to maximise."""
    hydra = HydraConfig.get()
    if hydra.mode == RunMode.MULTIRUN and is_tuning(hydra):
        config.score_on = "holdout"  # Settings chosen on devel would flatter every later score there.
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

    if not (report := train(settings)):
        return None
    print(f"\n{report.table()}")
    return report.headlines[report.main_kind].f1


def _settings(config: DictConfig, overrides: Sequence[str]) -> TrainSettings:
    # Absolute, so that a run can be resumed from anywhere.
    for key in PATH_KEYS:
        if path := OmegaConf.select(config, key):
            OmegaConf.update(config, key, str(Path(path).absolute()))
    config.extra, config.tagger.extra = (
        [*map(_located, names)] for names in (config.extra, config.tagger.extra)
    )
    config.events_from = config.events_from and _located(config.events_from)
    settings = to_settings(_resumed(config, overrides) if config.resume else config, TrainSettings)
    for name in filter(None, (settings.events_from, *settings.extra, *settings.tagger.extra)):
        other = settings.other_corpora[name] = named_corpus(name)
        if other.train:  # An extra folder is taken to be of the target's kind.
            other.bags = settings.corpus.bags
            other.keep_empty = settings.corpus.keep_empty and settings.corpus.name == "custom"
    if not settings.output:
        # The random part keeps apart runs that start in the same second, as a cluster's do.
        name = (
            f"{settings.corpus.name}-{settings.event_type}-{datetime.now():%Y%m%d-%H%M%S}-{uuid4().hex[:4]}"
        )
        settings.output = str(Path("runs", name).absolute())
    return settings


def _located(corpus: str) -> str:
    return str(Path(corpus).absolute()) if is_corpus_folder(corpus) else corpus


def _resumed(config: DictConfig, overrides: Sequence[str]) -> DictConfig:
    """The run's own config. Overrides may repeat what it says, but change only the hardware."""
    folder = Path(config.resume)
    if not (folder / CONFIG_FILE).is_file():
        raise BioeventError(f"{folder} holds no {CONFIG_FILE}; set resume= to the output folder of a run")
    if (folder / REPORT_FILE).exists():
        raise BioeventError(
            f"the run in {folder} has finished; to train its model further, use init={folder}"
        )
    saved = OmegaConf.merge(config, _saved_config(folder, config))
    assert isinstance(saved, DictConfig)
    saved.output = saved.resume = str(folder)
    for key in (key for override in overrides for key in _keys_set_by(override)):
        value = OmegaConf.select(config, key)
        if key.split(".")[0] in ("trainer", "cores") and key not in SCHEDULE_KEYS:
            OmegaConf.update(saved, key, value)
        elif not isinstance(value, DictConfig) and value != OmegaConf.select(saved, key):
            raise BioeventError(f"the run in {folder} was started with another {key}; give resume= alone")
    return saved


def _keys_set_by(override: str) -> list[str]:
    """Of a group's settings, only those that choosing the group is about."""
    key = re.split("[=@]", override.lstrip("+~"))[0]
    if key == "experiment":
        chosen, default = compose_config("train", [override]), compose_config("train", [])
        names = sorted(_setting_names(default))
        return [name for name in names if OmegaConf.select(chosen, name) != OmegaConf.select(default, name)]
    return {"corpus": ["corpus.name"], "trainer": ["trainer.accelerator", "trainer.devices"]}.get(key, [key])


def _saved_config(folder: Path, config: DictConfig) -> dict[str, Any]:
    """Refuses a run of another release, which is known by its having other settings than `config`."""
    try:
        saved = yaml.safe_load((folder / CONFIG_FILE).read_bytes())
    except yaml.YAMLError:
        saved = None
    if not isinstance(saved, dict) or not isinstance(saved.get("corpus"), dict):
        raise BioeventError(f"{folder / CONFIG_FILE} is not a run's config; restore it, or start again")
    if _setting_names(saved) != _setting_names(config):
        raise BioeventError(
            f"the run in {folder} was started by another release of bioevent, and cannot be resumed; "
            "finish it with that release, or start again with another output="
        )
    return saved


def _setting_names(config: Mapping[Any, Any]) -> set[str]:
    groups = {key: value for key, value in config.items() if isinstance(value, Mapping)}
    return {*config, *(f"{group}.{key}" for group in groups for key in groups[group])}


if __name__ == "__main__":
    launch("train", main, typed=False)
