"""The LightningModule of the event and relation network."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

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

    def setup(self, stage: str) -> None:
        # Only now, so that a module that waits for a core holds no table.
        last = self.trainer.datamodule.examples[-1]  # type: ignore[attr-defined]
        norm = self.settings.adversarial_noise
        self.noise = AdversarialNoise(last.rows[-1] + 1, self.network.embeddings.size, norm) if norm else None

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        noise = self.noise(batch.rows, batch.tokens.grid) if self.noise else 0
        return self.network.loss(batch, self.type_weights, noise)

    def on_train_epoch_end(self) -> None:
        if self.noise and self.trainer.world_size > 1:
            self.noise.share(partial(self.trainer.strategy.reduce, reduce_op="sum"))
        super().on_train_epoch_end()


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
