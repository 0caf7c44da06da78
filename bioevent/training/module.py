"""The LightningModule of the event and relation network."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from bioevent.annotation.document import Document
from bioevent.model.checkpoint import Checkpoint
from bioevent.model.examples import Batch
from bioevent.model.model import Model
from bioevent.model.network import Network
from bioevent.model.pipeline import Parsed, Pipeline
from bioevent.scoring.scorer import Scorer
from bioevent.settings import TrainingSettings
from bioevent.text.parser import Parser
from bioevent.training.averaging import AveragingModule
from bioevent.training.metrics import ExtractionScore
from bioevent.training.noise import AdversarialNoise


class JointModule(AveragingModule[Network]):
    def __init__(self, model: Model, settings: TrainingSettings, seed: int) -> None:
        super().__init__(model.network, model.network.labels, settings, seed)
        is_wanted = np.isin(model.network.vocabulary.node_types, model.event_types)
        others = 1.0 if model.predicts_every_type else settings.other_types_weight
        self.type_weights = np.where(is_wanted, 1, others).astype(np.float32)  # [node types]
        self.noise: AdversarialNoise | None = None

    def setup(self, stage: str) -> None:
        # The noise is large, so a module has it only while it trains. A first epoch only collects it.
        if self.settings.adversarial_noise and self.trainer.max_epochs != 1:
            tokens = self.trainer.datamodule.examples[-1].rows[-1] + 1  # type: ignore[attr-defined]
            self.noise = AdversarialNoise(
                tokens, self.network.embeddings.size, self.settings.adversarial_noise
            )

    def teardown(self, stage: str) -> None:
        self.noise = None

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        noise = self.noise(batch.rows, batch.tokens.grid) if self.noise else 0
        return self.network.loss(batch, self.type_weights, noise)

    def on_train_epoch_end(self) -> None:
        if self.noise and self.trainer.world_size > 1:
            self.noise.share(partial(self.trainer.strategy.reduce, reduce_op="sum"))
        super().on_train_epoch_end()

    def _plan(self) -> dict[str, Any]:
        return super()._plan() | {"tokens": self.noise and len(self.noise.directions)}


class ValidatedModule(JointModule):
    """Also scores its averaged network on devel. It asks for the `parser` late, once that is trained."""

    def __init__(
        self,
        model: Model,
        settings: TrainingSettings,
        seed: int,
        parser: Callable[[], Parser],
        scorer: Scorer,
    ) -> None:
        super().__init__(model, settings, seed)
        self.checkpoint, self.parser = Checkpoint([replace(model, network=self.average)]), parser
        schema = model.schema if model.event_types else replace(model.schema, event_types={})
        self.score = ExtractionScore(
            scorer, None if model.predicts_every_type else model.event_types or None, schema
        )
        self._parsed: dict[int, Parsed] = {}

    def validation_step(self, gold: list[Document], batch_index: int) -> None:
        pipeline = Pipeline(self.checkpoint, self.parser())
        # In full precision, as `predict` runs.
        with torch.autocast(self.device.type, enabled=False):
            if batch_index not in self._parsed:
                self._parsed[batch_index] = pipeline.parse(gold)
            parsed = self._parsed[batch_index]
            self.score.update(gold, pipeline.detect(parsed), parsed.sentences)

    def on_validation_epoch_end(self) -> None:
        self.validated = {f"devel/{name}": value for name, value in self.score.compute().items()}
        self.score.reset()
