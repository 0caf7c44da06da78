"""One call of Lightning's `fit`, which can be killed at any moment and resumed."""

import logging
import time
import warnings
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning import Callback, LightningModule, Trainer
from pytorch_lightning.callbacks import Checkpoint
from pytorch_lightning.loggers import CSVLogger, Logger, TensorBoardLogger
from pytorch_lightning.plugins.environments import LightningEnvironment, SLURMEnvironment
from pytorch_lightning.plugins.io import TorchCheckpointIO
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities.warnings import PossibleUserWarning
from tqdm import tqdm

from bioevent.errors import BioeventError
from bioevent.extraction.checkpoint import load_tensors, save_tensors
from bioevent.extraction.extractor import choose_device
from bioevent.extraction.model import Model
from bioevent.progress import progress_bar
from bioevent.settings import TrainerSettings
from bioevent.training.data import EventData
from bioevent.training.module import JointModule

log = logging.getLogger(__name__)

RESUME_FILE = "resume.pt"
SAVING_SHARE = 0.05  # of the training time, at most


@dataclass
class Stage:
    """A run has several when it trains a model for each type, or an ensemble. Each logs to its own folder."""

    name: str
    folder: Path
    resume: bool


def fit(module: JointModule, data: EventData, stage: Stage, hardware: TrainerSettings) -> Model:
    """The averaged weights after the last epoch. Validation is only logged: it chooses nothing."""
    settings = module.settings
    processes = hardware.devices * hardware.num_nodes
    enough = ceil(settings.steps / len(data.batches(0, processes)))
    epochs = settings.epochs or max(settings.min_epochs, min(enough, settings.max_epochs))
    resume_file = stage.folder / RESUME_FILE
    logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
    logging.getLogger("lightning_fabric").setLevel(logging.WARNING)
    # Tiny gradients and decayed weights become denormal numbers, which a CPU handles very slowly.
    torch.set_flush_denormal(True)

    with warnings.catch_warnings():
        # Advice to add loader processes, which would only compete with the network, and the like.
        warnings.simplefilter("ignore", PossibleUserWarning)
        warnings.filterwarnings("ignore", module="(pytorch_lightning|lightning_fabric).*")
        trainer = Trainer(
            accelerator=choose_device(hardware.accelerator),
            devices=hardware.devices,
            num_nodes=hardware.num_nodes,
            strategy=DDPStrategy(broadcast_buffers=False) if processes > 1 else "auto",
            precision=hardware.precision,  # type: ignore[arg-type]
            max_epochs=epochs,
            gradient_clip_val=settings.clip,
            limit_val_batches=1.0 if settings.validations else 0,
            num_sanity_val_steps=0,
            use_distributed_sampler=False,
            logger=_logger(hardware.logger, stage.folder),
            callbacks=[
                _Progress(stage.name),
                _ValidateEvenly(settings.validations),
                _SaveAtEpochEnds(resume_file),
            ],
            plugins=[_SafeFiles(), _environment(processes)],
            default_root_dir=stage.folder,
            enable_model_summary=False,
            enable_progress_bar=False,
        )
        resume_from = resume_file if stage.resume and resume_file.exists() else None
        trainer.fit(module, datamodule=data, ckpt_path=resume_from, weights_only=True)
    return module.result


def _environment(processes: int) -> LightningEnvironment | SLURMEnvironment:
    """Lightning's requeueing would resume in mid-epoch, replaying some batches and skipping others."""
    return (
        SLURMEnvironment(auto_requeue=False)
        if processes > 1 and SLURMEnvironment.detect()
        else LightningEnvironment()
    )


def _logger(kind: str, folder: Path) -> Logger:
    try:
        return (TensorBoardLogger if kind == "tensorboard" else CSVLogger)(folder, name="")
    except ModuleNotFoundError as error:
        raise BioeventError(
            "trainer.logger=tensorboard needs TensorBoard; run: pip install tensorboard"
        ) from error


class _SafeFiles(TorchCheckpointIO):
    """Lightning's own save is not atomic across file systems, and hides a refused write."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        save_tensors(checkpoint, Path(path))

    def load_checkpoint(
        self, path: Any, map_location: Any = None, weights_only: bool | None = None
    ) -> dict[str, Any]:
        return dict(load_tensors(Path(path)))


class _SaveAtEpochEnds(Checkpoint):
    """A `Checkpoint` runs after the module's own end of epoch, which stops a run that has diverged."""

    def __init__(self, path: Path) -> None:
        self.path, self.due = path, 0.0

    def on_train_epoch_end(self, trainer: Trainer, module: LightningModule) -> None:
        start = time.monotonic()
        # The epochs of a small corpus are over faster than a save, so some go without.
        if trainer.strategy.broadcast(start >= self.due) or trainer.current_epoch + 1 == trainer.max_epochs:
            trainer.save_checkpoint(self.path, weights_only=False)
            self.due = start + (time.monotonic() - start) / SAVING_SHARE


class _ValidateEvenly(Callback):
    """Counts back from the last epoch, so that it is among those validated."""

    def __init__(self, times: int) -> None:
        self.times = max(times, 1)

    def on_train_epoch_start(self, trainer: Trainer, module: LightningModule) -> None:
        assert trainer.max_epochs
        left = trainer.max_epochs - 1 - trainer.current_epoch
        is_due = left % ceil(trainer.max_epochs / self.times) == 0
        trainer.check_val_every_n_epoch = 1 if is_due else trainer.max_epochs + 1


class _Progress(Callback):
    def __init__(self, title: str) -> None:
        self.title = title
        self.bar = tqdm(disable=True)

    def on_train_start(self, trainer: Trainer, module: LightningModule) -> None:
        steps = trainer.estimated_stepping_batches
        self.bar = progress_bar(
            self.title, "steps", initial=trainer.global_step, total=steps, disable=not trainer.is_global_zero
        )

    def on_train_batch_end(self, *arguments: Any) -> None:
        self.bar.update()

    def on_train_end(self, *arguments: Any) -> None:
        self.bar.close()

    def on_exception(self, *arguments: Any) -> None:
        self.bar.close()
