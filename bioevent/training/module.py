"""The LightningModules: one loss, l1 + l2, for the detectors, and one for the entity tagger."""

from dataclasses import replace

import torch
from torch import Tensor

from bioevent.annotation.document import Document
from bioevent.model.batch import Batch
from bioevent.model.extractor import Extractor
from bioevent.model.model import Model
from bioevent.model.network import Losses, Network
from bioevent.scoring.scorer import Scorer
from bioevent.settings import TrainingSettings
from bioevent.tasks.entities.network import SpanBatch, SpanNetwork
from bioevent.tasks.entities.tagger import Tagger
from bioevent.text.parser import Parser
from bioevent.training.averaging import AveragingModule
from bioevent.training.metrics import ExtractionScore


class JointModule(AveragingModule[Network]):
    parts = Losses._fields
    type_weights: Tensor

    def __init__(
        self, model: Model, settings: TrainingSettings, parser: Parser, scorer: Scorer, seed: int
    ) -> None:
        super().__init__(model.network, model.network.vocabulary, settings, seed)
        self.result = replace(model, network=self.average)
        self.extractor = Extractor([self.result], parser)
        self.score = ExtractionScore(scorer, self.extractor.reported_types, model.schema)
        others = settings.other_types_weight if self.extractor.reported_types else 1.0
        self.register_buffer(
            "type_weights", self.network.type_weights(model.event_types, others), persistent=False
        )

    def losses(self, batch: Batch) -> Losses:
        return self.network.loss(batch, self.type_weights, self.settings.adversarial_noise)

    def validation_step(self, documents: list[Document], batch_index: int) -> None:
        # In full precision, as `predict` runs.
        with torch.autocast(self.device.type, enabled=False):
            self.score.update(documents, list(self.extractor.extract(documents)))

    def on_validation_epoch_end(self) -> None:
        self.validated = {f"devel/{name}": value for name, value in self.score.compute().items()}
        self.score.reset()


class TaggerModule(AveragingModule[SpanNetwork]):
    parts = ("loss",)

    def __init__(self, tagger: Tagger, settings: TrainingSettings, seed: int) -> None:
        super().__init__(tagger.network, tagger.vocabulary, replace(settings, validations=0), seed)
        self.result = replace(tagger, network=self.average)

    def losses(self, batch: SpanBatch) -> tuple[Tensor]:
        return (self.network.loss(batch),)
