"""Lightning callbacks for checkpoints, signals, validation and progress."""

import signal
import time
from math import ceil
from pathlib import Path
from typing import Any, ClassVar

from pytorch_lightning import Callback, LightningModule, Trainer
from pytorch_lightning.callbacks import Checkpoint
from pytorch_lightning.plugins.io import TorchCheckpointIO
from tqdm import tqdm

from bioevent.model.checkpoint import load_tensors, save_tensors
from bioevent.progress import progress_bar

SAVING_SHARE = 0.05  # of the training time, at most


class SafeFiles(TorchCheckpointIO):
    """Lightning's own save is not atomic across file systems, and hides a refused write."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        save_tensors(checkpoint, Path(path))

    def load_checkpoint(
        self, path: Any, map_location: Any = None, weights_only: bool | None = None
    ) -> dict[str, Any]:
        return dict(load_tensors(Path(path)))


class SaveAtEpochEnds(Checkpoint):
    """A `Checkpoint` runs after the module's own end of epoch, which stops a run that has diverged."""

    def __init__(self, path: Path) -> None:
        self.path, self.due = path, 0.0

    def on_train_epoch_end(self, trainer: Trainer, module: LightningModule) -> None:
        start = time.monotonic()
        # The epochs of a small corpus are over faster than a save, so some go without.
        if trainer.strategy.broadcast(start >= self.due) or trainer.current_epoch + 1 == trainer.max_epochs:
            trainer.save_checkpoint(self.path, weights_only=False)
            self.due = start + (time.monotonic() - start) / SAVING_SHARE


class StopAtOnce(Callback):
    """Takes SIGTERM back from Lightning, whose handler waits on the other processes and then exits with 0."""

    # Only a run's first stage starts processes, and the later ones go on with them.
    launchers: ClassVar[list[Any]] = []

    def __init__(self) -> None:
        self.handler = signal.getsignal(signal.SIGTERM)

    def setup(self, trainer: Trainer, module: LightningModule, stage: str) -> None:
        if trainer.strategy.launcher:
            self.launchers.append(trainer.strategy.launcher)

    def on_train_start(self, trainer: Trainer, module: LightningModule) -> None:
        if signal.getsignal(signal.SIGTERM) != self.handler:
            signal.signal(signal.SIGTERM, self.handler)

    def on_exception(self, trainer: Trainer, module: LightningModule, exception: BaseException) -> None:
        """The processes that this one started have nothing to save, and would wait for it for ever."""
        while self.launchers:
            self.launchers.pop().kill(signal.SIGTERM)


class ValidateEvenly(Callback):
    """Counts back from the last epoch, so that it is among those validated."""

    def __init__(self, times: int) -> None:
        self.times = max(times, 1)

    def on_train_epoch_start(self, trainer: Trainer, module: LightningModule) -> None:
        assert trainer.max_epochs
        left = trainer.max_epochs - 1 - trainer.current_epoch
        is_due = left % ceil(trainer.max_epochs / self.times) == 0
        trainer.check_val_every_n_epoch = 1 if is_due else trainer.max_epochs + 1


class Progress(Callback):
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
