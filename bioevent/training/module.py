"""The LightningModule of the event and relation network, which is also validated."""

from dataclasses import replace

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


class JointModule(AveragingModule[Network]):
    def __init__(
        self, model: Model, settings: TrainingSettings, parser: Parser, scorer: Scorer, seed: int
    ) -> None:
        super().__init__(model.network, model.network.labels, settings, seed)
        self.pipeline = Pipeline(Checkpoint([replace(model, network=self.average)], None), parser)
        self.score = ExtractionScore(scorer, self.pipeline.reported_types, model.schema)
        others = settings.other_types_weight if self.pipeline.reported_types else 1.0
        is_wanted = np.isin(model.network.vocabulary.node_types, model.event_types)
        self.type_weights = np.where(is_wanted, 1, others).astype(np.float32)  # [node types]
        self._parsed: dict[int, Parsed] = {}

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        return self.network.loss(batch, self.type_weights, self.settings.adversarial_noise)

    def validation_step(self, gold: list[Document], batch_index: int) -> None:
        # In full precision, as `predict` runs.
        with torch.autocast(self.device.type, enabled=False):
            if batch_index not in self._parsed:
                self._parsed[batch_index] = self.pipeline.parse(gold)
            parsed = self._parsed[batch_index]
            self.score.update(gold, self.pipeline.detect(parsed), parsed.sentences)

    def on_validation_epoch_end(self) -> None:
        self.validated = {f"devel/{name}": value for name, value in self.score.compute().items()}
        self.score.reset()
