"""How every network is fitted: AdamW on a schedule, with a running average of the parameters."""

import copy
import hashlib
import json
import logging
import random
from dataclasses import asdict
from typing import Any, Generic, NoReturn, TypeVar

import torch
from pytorch_lightning import LightningModule
from torch import Tensor, nn

from bioevent.errors import BioeventError
from bioevent.layers.lstm import BiLSTM
from bioevent.layers.tensors import Tensors
from bioevent.layers.transformer import Transformer
from bioevent.model.checkpoint import FORMAT_VERSION
from bioevent.settings import TrainingSettings

log = logging.getLogger(__name__)

WARM_UP_SHARE = 0.03
PRETRAINED = "embeddings.transformer."

AnyNetwork = TypeVar("AnyNetwork", bound=nn.Module)


class AveragingModule(LightningModule, Generic[AnyNetwork]):
    """Trains a copy of a network, and keeps a running average of its parameters in `average`.

    The average is an ordinary submodule, so validation, checkpoints and resuming need no swapping.
    """

    def __init__(self, network: AnyNetwork, vocabulary: Any, settings: TrainingSettings, seed: int) -> None:
        super().__init__()
        self.settings, self.seed = settings, seed
        self.network: AnyNetwork = copy.deepcopy(network).train()
        self.average: AnyNetwork = copy.deepcopy(network).requires_grad_(False).eval()
        self._vocabulary = hashlib.sha256(json.dumps(asdict(vocabulary)).encode()).hexdigest()
        # Epoch sums of the losses. Lightning's own averaging would cost a millisecond a step.
        self._totals: dict[str, Tensor] = {}
        self.validated: dict[str, float] = {}
        for name, parameter in self.network.named_parameters():
            parameter.requires_grad_(
                settings.transformer_learning_rate > 0 or not name.startswith(PRETRAINED)
            )
        trained = [name for name, parameter in self.network.named_parameters() if parameter.requires_grad]
        self._trained: dict[str, Tensor] = {name: self.network.get_parameter(name) for name in trained}
        self._averaged: list[Tensor] = [self.average.get_parameter(name) for name in trained]

    @classmethod
    def load_from_checkpoint(cls, checkpoint_path: Any, *arguments: Any, **options: Any) -> NoReturn:
        raise BioeventError(
            f"a bioevent model is not a Lightning checkpoint; open it with bioevent.load('{checkpoint_path}')"
        )

    def use_bfloat16(self) -> None:
        """Trains the Bi-LSTMs and a transformer in bfloat16. On a CPU, the small layers would slow down."""
        for layer in self.network.modules():
            if isinstance(layer, BiLSTM | Transformer):
                layer.in_bfloat16 = True

    def losses(self, batch: Any) -> dict[str, Tensor]:
        """The "loss" to minimise, and any parts of it to log."""
        return dict(self.network.loss(batch))  # type: ignore[operator]

    def configure_optimizers(self) -> Any:
        fresh: dict[str, Any] = {"params": []}
        pretrained: dict[str, Any] = {
            "params": [],
            "lr": self.settings.transformer_learning_rate,
            "weight_decay": 0,
        }
        for name, parameter in self._trained.items():
            (pretrained if name.startswith(PRETRAINED) else fresh)["params"].append(parameter)
        optimizer = torch.optim.AdamW(
            [fresh, pretrained],
            lr=self.settings.learning_rate,
            betas=(0.9, 0.99),
            weight_decay=self.settings.weight_decay,
            # Under mixed precision, Lightning refuses to clip the gradients of a fused optimiser.
            fused=self.trainer.precision == "32-true",
        )
        steps = self.trainer.estimated_stepping_batches
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (WARM_UP_SHARE * steps), 1.0) * (1 - step / steps)
        )
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def on_train_epoch_start(self) -> None:
        # Seeding every epoch afresh is what makes a resumed run equal an unbroken one.
        chance = random.Random(f"{self.seed} {self.current_epoch} {self.global_rank}")
        torch.manual_seed(chance.getrandbits(63))
        self._totals = {}
        self.validated = {}

    def training_step(self, batch: Any, batch_index: int) -> Tensor:
        losses = self.losses(batch)
        self._totals = {name: loss.detach() + self._totals.get(name, 0) for name, loss in losses.items()}
        return losses["loss"]

    def on_train_batch_end(self, outputs: Any, batch: Any, batch_index: int) -> None:
        # Early on the average follows closely, or a short run would end near its random start.
        decay = min(self.settings.averaging, self.global_step / (self.global_step + 9))
        with torch.no_grad():
            torch._foreach_lerp_(self._averaged, list(self._trained.values()), 1 - decay)

    def on_train_epoch_end(self) -> None:
        totals = self.trainer.strategy.reduce(torch.stack(list(self._totals.values())))
        # Checked once an epoch, since each look makes the host wait for a GPU. A broken epoch is never saved.
        if not all(values.isfinite().all() for values in (totals, *self.average.parameters())):
            raise BioeventError(
                f"training diverged in epoch {self.current_epoch + 1}: the loss is not a number; "
                "start again with a lower training.learning_rate, or with trainer.precision=32-true"
            )
        means = (totals / self.trainer.num_training_batches).tolist()
        values = {
            f"train/{name}": mean for name, mean in zip(self._totals, means, strict=True)
        } | self.validated
        for logger in self.loggers:
            logger.log_metrics({"epoch": self.current_epoch + 1, **values}, step=self.global_step)
            logger.save()
        if self.validated:  # The names that end in a digit are l1, l2 and the F1s.
            shown = ", ".join(f"{name} {value:.2f}" for name, value in values.items() if name[-1].isdigit())
            log.info("Epoch %d of %d: %s", self.current_epoch + 1, self.trainer.max_epochs, shown)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["plan"] = self._plan()

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        if checkpoint["plan"] != self._plan():
            raise BioeventError(
                "the corpus, the number of devices or bioevent's release has changed since the run was "
                "stopped; put it back, or start a new run"
            )

    def _plan(self) -> dict[str, Any]:
        """What must not change between stopping and resuming."""
        return {
            "vocabulary": self._vocabulary,
            "processes": self.trainer.world_size,
            "format": FORMAT_VERSION,
        }

    def transfer_batch_to_device(self, batch: Any, device: torch.device, dataloader_idx: int) -> Any:
        return batch.to(device) if isinstance(batch, Tensors) else batch
