"""The LightningModule: one loss, l1 + l2, for both detectors."""

import copy
import hashlib
import json
import logging
import random
from dataclasses import asdict, replace
from typing import Any

import torch
from pytorch_lightning import LightningModule
from torch import Tensor

from bioevent.annotation.document import Document
from bioevent.errors import BioeventError
from bioevent.extraction.extractor import Extractor
from bioevent.extraction.model import Model
from bioevent.model.batch import Batch
from bioevent.scoring.scorer import Scorer
from bioevent.settings import TrainingSettings
from bioevent.syntax.parser import Parser
from bioevent.training.metrics import ExtractionScore

log = logging.getLogger(__name__)

WARM_UP_SHARE = 0.03


class JointModule(LightningModule):
    """Trains a copy of the model's network, and keeps a running average of its parameters in `result`.

    The average is an ordinary submodule, so validation, checkpoints and resuming need no swapping.
    """

    type_weights: Tensor
    totals: Tensor

    def __init__(
        self, model: Model, settings: TrainingSettings, parser: Parser, scorer: Scorer, seed: int
    ) -> None:
        super().__init__()
        self.settings, self.seed = settings, seed
        self.network = copy.deepcopy(model.network).requires_grad_(True).train()
        if transformer := self.network.embeddings.transformer:
            transformer.requires_grad_(settings.transformer_learning_rate > 0)
        self.average = copy.deepcopy(model.network).requires_grad_(False).eval()
        self.result = replace(model, network=self.average)
        self.extractor = Extractor([self.result], parser)
        self.score = ExtractionScore(scorer, self.extractor.reported_types)
        others = settings.other_types_weight if self.extractor.reported_types else 1.0
        self.register_buffer(
            "type_weights", self.network.type_weights(model.event_types, others), persistent=False
        )
        # Epoch sums of l1, l2 and steps. Lightning's own averaging would cost a millisecond a step.
        self.register_buffer("totals", torch.zeros(3), persistent=False)
        self._validated: dict[str, float] = {}
        trained = [name for name, parameter in self.network.named_parameters() if parameter.requires_grad]
        self._trained: dict[str, Tensor] = {name: self.network.get_parameter(name) for name in trained}
        self._averaged: list[Tensor] = [self.average.get_parameter(name) for name in trained]

    def configure_optimizers(self) -> Any:
        own: dict[str, Any] = {"params": []}
        pretrained: dict[str, Any] = {
            "params": [],
            "lr": self.settings.transformer_learning_rate,
            "weight_decay": 0,
        }
        for name, parameter in self._trained.items():
            (pretrained if name.startswith("embeddings.transformer.") else own)["params"].append(parameter)
        optimizer = torch.optim.Adam(
            [own, pretrained],
            lr=self.settings.learning_rate,
            betas=(0.9, 0.99),
            weight_decay=self.settings.l2,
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
        self.totals.zero_()
        self._validated = {}

    def training_step(self, batch: Batch, batch_index: int) -> Tensor:
        l1, l2 = self.network.loss(batch, self.type_weights, self.settings.adversarial_noise)
        loss = l1 + l2
        if not loss.isfinite():
            raise self._diverged()
        self.totals += torch.stack([l1, l2, torch.ones_like(loss)]).detach()
        return loss

    def on_train_batch_end(self, outputs: Any, batch: Any, batch_index: int) -> None:
        # Early on the average follows closely, or a short run would end near its random start.
        decay = min(self.settings.averaging, self.global_step / (self.global_step + 9))
        with torch.no_grad():
            torch._foreach_lerp_(self._averaged, list(self._trained.values()), 1 - decay)

    def on_train_epoch_end(self) -> None:
        if not all(parameter.isfinite().all() for parameter in self.average.parameters()):
            raise self._diverged()
        l1, l2, steps = self.trainer.strategy.reduce(self.totals).tolist()
        values = {
            "train/l1": l1 / steps,
            "train/l2": l2 / steps,
            "train/loss": (l1 + l2) / steps,
        } | self._validated
        if self.logger:
            self.logger.log_metrics({"epoch": self.current_epoch + 1, **values}, step=self.global_step)
            self.logger.save()
        if self._validated:
            shown = ", ".join(f"{name} {value:.2f}" for name, value in values.items() if name[-1].isdigit())
            log.info("Epoch %d of %d: %s", self.current_epoch + 1, self.trainer.max_epochs, shown)

    def validation_step(self, documents: list[Document], batch_index: int) -> None:
        # In full precision, as `predict` runs.
        with torch.autocast(self.device.type, enabled=False):
            self.score.update(documents, list(self.extractor.extract(documents)))

    def on_validation_epoch_end(self) -> None:
        self._validated = {f"devel/{name}": value for name, value in self.score.compute().items()}
        self.score.reset()

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["plan"] = self._plan()

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        if checkpoint["plan"] != self._plan():
            raise BioeventError(
                "the corpus, the number of devices or the precision has changed since the run was stopped; "
                "put it back, or start a new run"
            )

    def _plan(self) -> dict[str, Any]:
        """What the saved weights, optimiser and schedule only make sense with."""
        vocabulary = asdict(self.network.vocabulary)
        digest = hashlib.sha256(json.dumps(vocabulary).encode()).hexdigest()
        return {
            "vocabulary": digest,
            "processes": self.trainer.world_size,
            "precision": self.trainer.precision,
        }

    def transfer_batch_to_device(self, batch: Any, device: torch.device, dataloader_idx: int) -> Any:
        return batch.to(device) if isinstance(batch, Batch) else batch

    def _diverged(self) -> BioeventError:
        return BioeventError(
            f"training diverged in epoch {self.current_epoch + 1}: the loss is not a number; "
            "start again with a lower training.learning_rate, or with trainer.precision=32-true"
        )
