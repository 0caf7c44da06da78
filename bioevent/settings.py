"""The typed schema of the configuration. Values, and what each means, are in `conf/`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bioevent.corpora.corpus import Corpus
from bioevent.errors import BioeventError

# A wheel holds `conf` inside the package, and a checkout beside it.
_PACKAGE = Path(__file__).parent
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


def _require(settings: object, group: str, names: str, low: float, high: float = float("inf")) -> None:
    for name in names.split():
        value = getattr(settings, name)
        if value is not None and not low <= value <= high:
            bounds = f"at least {low}" if high == float("inf") else f"from {low} to {high}"
            raise BioeventError(f"{group}{name} is {value}; it must be {bounds}")


def _choose(settings: object, group: str, name: str, *choices: str) -> None:
    if (value := getattr(settings, name)) not in choices:
        raise BioeventError(f"{group}{name} is '{value}'; choose one of: {', '.join(choices)}")


@dataclass
class ParserSettings:
    package: str | None
    conllu: bool
    allow_other: bool


@dataclass
class Word2VecSettings:
    size: int
    window: int
    min_count: int
    epochs: int
    workers: int

    def __post_init__(self) -> None:
        _require(self, "word2vec.", "size window min_count epochs workers", 1)


@dataclass
class ModelSettings:
    architecture: str
    tag_size: int
    lstm_size: int
    lstm_layers: int
    tree_size: int
    pair_size: int
    dropout: float
    word_dropout: float
    name_dropout: float
    trigger_threshold: float
    argument_threshold: float
    transformer: str | None

    def __post_init__(self) -> None:
        _choose(self, "model.", "architecture", "default", "paper")
        _require(self, "model.", "tag_size lstm_size lstm_layers tree_size pair_size", 1)
        _require(self, "model.", "dropout word_dropout", 0, 0.95)
        _require(self, "model.", "name_dropout trigger_threshold argument_threshold", 0, 1)

    @property
    def is_paper(self) -> bool:
        return self.architecture == "paper"


@dataclass
class TaggerSettings:
    epochs: int | None
    size: int
    unlabelled: str | None
    dictionary: str | None

    def __post_init__(self) -> None:
        _require(self, "tagger.", "epochs", 0)
        _require(self, "tagger.", "size", 8)


@dataclass
class TrainingSettings:
    epochs: int | None
    min_epochs: int
    max_epochs: int
    steps: int
    type_epochs: int
    other_types_weight: float
    extra_weight: float
    batch_tokens: int
    learning_rate: float
    transformer_learning_rate: float
    l2: float
    adversarial_noise: float
    clip: float
    averaging: float
    validations: int

    def __post_init__(self) -> None:
        _require(self, "training.", "epochs min_epochs max_epochs type_epochs batch_tokens", 1)
        _require(
            self,
            "training.",
            "steps adversarial_noise learning_rate transformer_learning_rate l2 clip validations",
            0,
        )
        _require(self, "training.", "other_types_weight extra_weight averaging", 0, 1)


@dataclass
class TrainerSettings:
    accelerator: str
    devices: int
    num_nodes: int
    precision: str
    logger: str

    def __post_init__(self) -> None:
        _choose(self, "trainer.", "accelerator", "auto", "cpu", "gpu")
        _choose(self, "trainer.", "precision", "32-true", "bf16-mixed", "16-mixed")
        _choose(self, "trainer.", "logger", "csv", "tensorboard")
        _require(self, "trainer.", "devices num_nodes", 1)


@dataclass
class TrainSettings:
    event_type: str
    vectors: str | None
    seed: int
    output: str | None
    resume: str | None
    init: str | None
    folds: int | None
    ensemble: int
    corpus: Corpus
    extra: list[str]
    same_types: list[list[str]]
    parser: ParserSettings
    word2vec: Word2VecSettings
    model: ModelSettings
    tagger: TaggerSettings
    training: TrainingSettings
    trainer: TrainerSettings
    # What the names in `extra` stand for. The command fills it in.
    extra_corpora: list[Corpus] = field(default_factory=list, metadata={"omegaconf_ignore": True})

    def __post_init__(self) -> None:
        _require(self, "", "seed", 0, 2**31)
        _require(self, "", "folds", 2)
        _require(self, "", "ensemble", 1)
        _require(self.corpus, "corpus.", "holdout", 0.01, 0.9)
        if self.corpus.train and not self.corpus.devel and self.corpus.name != "custom":
            raise BioeventError(
                f"corpus.train= alone would score your model on {self.corpus.name}'s devel split; "
                "add corpus=custom, or give corpus.devel= too"
            )


@dataclass
class EvaluateSettings:
    checkpoint: Any  # A path or a list of them.
    predictions: str | None
    baseline: str | None
    find_entities: bool
    event_type: str | None
    gold: str | None
    rules: str
    task: int
    match: str
    report: str | None
    device: str
    corpus: Corpus
    parser: ParserSettings


@dataclass
class PredictSettings:
    checkpoint: Any  # A path or a list of them.
    input: str
    output: str
    folder_format: str | None
    find_entities: bool
    entity_types: Any  # A dict or None. Hydra would refuse new keys in a field typed as a dict.
    same_types: list[list[str]]
    threshold: float
    scheduler: str | None
    chunk: int
    cache: bool | None
    device: str
    parser: ParserSettings

    def __post_init__(self) -> None:
        _choose(self, "", "device", "auto", "cpu", "gpu")
        _require(self, "", "threshold", 0, 1)
        _require(self, "", "chunk", 1)
        if not isinstance(self.entity_types, dict | None):
            raise BioeventError(
                f"entity_types is {self.entity_types}; write it like '{{Gene:Protein,DNA:Protein}}'"
            )
        if self.folder_format is not None:
            _choose(self, "", "folder_format", "standoff", "brat")


@dataclass
class EmbedSettings:
    input: str
    output: str
    seed: int
    word2vec: Word2VecSettings

    def __post_init__(self) -> None:
        _require(self, "", "seed", 0, 2**31)


@dataclass
class LabelSettings:
    input: Any  # A path or a list of them.
    output: str
    facts: str | None
    find_entities: bool
    checkpoint: Any
    cap: int
    sentences: int
    device: str
    corpus: Corpus
    parser: ParserSettings

    def __post_init__(self) -> None:
        _require(self, "", "cap sentences", 1)
        if self.facts and self.checkpoint:
            raise BioeventError(
                "give facts= for distant supervision or checkpoint= for self-training, not both"
            )


@dataclass
class CheckSettings:
    input: str | None
    corpus: Corpus


@dataclass
class ViewSettings:
    input: str | None
    predictions: str | None
    output: str
    rules: str
    task: int
    match: str
    corpus: Corpus


@dataclass
class CombineSettings:
    checkpoint: Any  # A path or a list of them.
    output: str
