"""One call of Lightning's `fit`, which can be killed at any moment and resumed."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning import Trainer
from pytorch_lightning.loggers import CSVLogger, Logger, TensorBoardLogger
from pytorch_lightning.plugins.environments import LightningEnvironment, SLURMEnvironment
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities.warnings import PossibleUserWarning

from bioevent.layers.tensors import cpu_has_bfloat16
from bioevent.model.devices import choose_device
from bioevent.settings import TrainerSettings
from bioevent.training.averaging import AveragingModule
from bioevent.training.callbacks import Progress, SafeFiles, SaveAtEpochEnds, StopAtOnce, ValidateEvenly
from bioevent.training.data import TrainingData

RESUME_FILE = "resume.pt"


@dataclass
class Stage:
    """One network to fit: the parser, the tagger, a member of an ensemble or a type's model.

    `folder_name` is that of its logs. The parser's and the tagger's hold a dot, which in a type is escaped.
    """

    name: str
    folder_name: str
    module: AveragingModule[Any]
    data: TrainingData


def fit(stage: Stage, logs: Path, hardware: TrainerSettings, resume: bool) -> Any:
    """The network with the averaged weights of the last epoch. Validation is logged, and chooses nothing."""
    module, data, folder, settings = stage.module, stage.data, logs / stage.folder_name, stage.module.settings
    accelerator = torch.device(choose_device(hardware.accelerator)).type
    if hardware.precision == "auto" and accelerator == "cpu" and cpu_has_bfloat16():
        module.use_bfloat16()
    processes = hardware.devices * hardware.num_nodes
    batches = len(data.batches(0, processes))
    enough = ceil(settings.steps / batches)
    epochs = settings.epochs or max(settings.min_epochs, min(enough, settings.max_epochs))
    limit = hardware.limit_train_batches
    if hardware.fast_dev_run:  # Lightning's own flag would also validate the networks that have no devel.
        epochs, limit = 1, int(hardware.fast_dev_run)
    resume_file = folder / RESUME_FILE
    logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
    logging.getLogger("lightning_fabric").setLevel(logging.WARNING)

    with _without_denormals(), warnings.catch_warnings():
        # Advice to add loader processes, which would only compete with the network, and the like.
        warnings.simplefilter("ignore", PossibleUserWarning)
        warnings.filterwarnings("ignore", module="(pytorch_lightning|lightning_fabric).*")
        trainer = Trainer(
            accelerator=accelerator,
            devices=hardware.devices,
            num_nodes=hardware.num_nodes,
            strategy=DDPStrategy(broadcast_buffers=False) if processes > 1 else "auto",
            precision="32-true" if hardware.precision == "auto" else hardware.precision,  # type: ignore[arg-type]
            max_epochs=epochs,
            # Lightning refuses a share that is less than one batch, as it may be for the smallest network.
            limit_train_batches=limit if isinstance(limit, int) else max(int(limit * batches), 1),
            gradient_clip_val=settings.clip,
            limit_val_batches=1.0 if settings.validations else 0,
            num_sanity_val_steps=0,
            use_distributed_sampler=False,
            logger=_loggers(hardware.logger, folder),
            callbacks=[
                Progress(stage.name),
                StopAtOnce(),
                ValidateEvenly(settings.validations),
                SaveAtEpochEnds(resume_file),
            ],
            plugins=[SafeFiles(), _environment(processes)],
            default_root_dir=folder,
            enable_model_summary=False,
            enable_progress_bar=False,
        )
        resume_from = resume_file if resume and resume_file.exists() else None
        trainer.fit(module, datamodule=data, ckpt_path=resume_from, weights_only=True)
    return module.average


@contextmanager
def _without_denormals() -> Iterator[None]:
    """Tiny gradients and decayed weights become denormal numbers, which a CPU handles very slowly."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:  # The setting would change the caller's arithmetic too.
        torch.set_flush_denormal(False)


def _environment(processes: int) -> LightningEnvironment | SLURMEnvironment:
    """Lightning's requeueing would resume in mid-epoch, replaying some batches and skipping others."""
    return (
        SLURMEnvironment(auto_requeue=False)
        if processes > 1 and SLURMEnvironment.detect()
        else LightningEnvironment()
    )


def _loggers(kind: str, folder: Path) -> list[Logger]:
    """The CSV file is always written, since the run's report and `tracking` read it."""
    table = CSVLogger(folder, name="")
    return (
        [table, TensorBoardLogger(folder, name="", version=table.version)]
        if kind == "tensorboard"
        else [table]
    )
