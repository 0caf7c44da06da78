"""The typed schema of the configuration. Values, and what each means, are in `conf/`."""

from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Any

from bioevent.corpora.corpus import Corpus
from bioevent.errors import BioeventError

# A wheel holds `conf` inside the package, and a checkout beside it.
_PACKAGE = Path(__file__).parent
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
MEMBER_SEED_STEP = 1000


def _from(low: float, high: float = inf) -> Any:
    """A field with bounds, which `commands.config` checks."""
    return field(metadata={"bounds": (low, high)})


def _one_of(*choices: str | None) -> Any:
    return field(metadata={"choices": choices})


@dataclass
class ParserSettings:
    package: str | None
    conllu: bool
    allow_other: bool


@dataclass
class Word2VecSettings:
    size: int = _from(1)
    window: int = _from(1)
    min_count: int = _from(1)
    epochs: int = _from(1)
    workers: int = _from(1)


@dataclass(kw_only=True)
class ModelSettings:
    architecture: str = _one_of("default", "paper")
    tag_size: int = _from(1)
    lstm_size: int = _from(1)
    lstm_layers: int = _from(1)
    tree_size: int = _from(1)
    pair_size: int = _from(1)
    dropout: float = _from(0, 0.95)
    word_dropout: float = _from(0, 0.95)
    name_dropout: float = _from(0, 1)
    trigger_threshold: float = _from(0, 1)
    argument_threshold: float = _from(0, 1)
    relation_threshold: float = _from(0, 1)
    transformer: str | None

    @property
    def is_paper(self) -> bool:
        return self.architecture == "paper"


@dataclass(kw_only=True)
class TaggerSettings:
    epochs: int | None = _from(0)
    size: int = _from(8)
    unlabelled: str | None
    dictionary: str | None
    lexicon: bool
    extra: list[str]


@dataclass(kw_only=True)
class SyntaxSettings:
    epochs: int | None = _from(1)
    size: int = _from(8)


@dataclass(kw_only=True)
class TrainingSettings:
    epochs: int | None = _from(1)
    min_epochs: int = _from(1)
    max_epochs: int = _from(1)
    steps: int = _from(0)
    target_steps: int = _from(0)
    type_epochs: int = _from(1)
    other_types_weight: float = _from(0, 1)
    extra_weight: float = _from(0, 1)
    batch_tokens: int = _from(1)
    learning_rate: float = _from(0)
    transformer_learning_rate: float = _from(0)
    weight_decay: float = _from(0, 10)
    adversarial_noise: float = _from(0)
    clip: float = _from(0)
    averaging: float = _from(0, 1)
    validations: int = _from(0)


@dataclass(kw_only=True)
class TrainerSettings:
    accelerator: str = _one_of("auto", "cpu", "gpu")
    devices: int = _from(1)
    num_nodes: int = _from(1)
    precision: str = _one_of("auto", "32-true", "bf16-mixed", "16-mixed")
    logger: str
    logger_options: Any  # A dict or None. Hydra would refuse new keys in a field typed as a dict.
    # OmegaConf cannot merge a group whose schema has a union, so these two are checked below.
    fast_dev_run: Any  # A bool or an int.
    limit_train_batches: Any  # An int or a float.

    def __post_init__(self) -> None:
        if not isinstance(self.fast_dev_run, int) or self.fast_dev_run < 0:
            raise BioeventError(
                f"trainer.fast_dev_run is {self.fast_dev_run}; give true or a number of batches"
            )
        limit = self.limit_train_batches
        if type(limit) not in (int, float) or not 0 < limit <= (1 if isinstance(limit, float) else inf):
            raise BioeventError(
                f"trainer.limit_train_batches is {limit}; give a number of batches, or a share up to 1.0"
            )
        if not isinstance(self.logger_options, dict | None):
            raise BioeventError(
                f"trainer.logger_options is {self.logger_options}; write it like '{{project:events}}'"
            )


@dataclass(kw_only=True)
class TrainSettings:
    event_type: str
    vectors: str | None
    seed: int = _from(0, 2**31)
    output: str | None
    resume: str | None
    init: str | None
    score_on: str = _one_of("devel", "holdout")
    folds: int | None = _from(2)
    ensemble: int | None = _from(1)
    cores: int | None = _from(1)
    corpus: Corpus
    extra: list[str]
    events_from: str | None
    textbook_sentences: int = _from(0, 1_000_000)
    same_types: list[list[str]]
    parser: ParserSettings
    word2vec: Word2VecSettings
    model: ModelSettings
    tagger: TaggerSettings
    syntax: SyntaxSettings
    training: TrainingSettings
    trainer: TrainerSettings
    # What the names in `extra`, `events_from` and `tagger.extra` stand for. The command fills it in.
    other_corpora: dict[str, Corpus] = field(default_factory=dict, metadata={"omegaconf_ignore": True})

    @property
    def member_seeds(self) -> range:
        """One for each network of the ensemble. They lie far apart, so that no two runs share a member."""
        members = self.ensemble or (1 if self.model.transformer or self.model.is_paper else 2)
        return range(self.seed, self.seed + members * MEMBER_SEED_STEP, MEMBER_SEED_STEP)

    def __post_init__(self) -> None:
        if self.events_from and (self.event_type != "all" or self.model.is_paper):
            raise BioeventError("events_from= trains one model of every type; use event_type=all")
        if (fewest := self.training.min_epochs) > (most := self.training.max_epochs):
            raise BioeventError(
                f"training.min_epochs is {fewest}, and training.max_epochs only {most}; "
                "change both, or set the number itself with training.epochs="
            )
        if self.corpus.train and self.corpus.name in (*self.extra, *self.tagger.extra):
            raise BioeventError(
                f"{self.corpus.name} is an extra corpus, and also the name of the one in corpus.train=; "
                "add corpus=custom"
            )
        if not 0 <= self.corpus.holdout <= 0.9:
            raise BioeventError(f"corpus.holdout is {self.corpus.holdout}; it must be from 0 to 0.9")
        if self.corpus.train and not self.corpus.devel and self.corpus.name != "custom":
            raise BioeventError(
                f"corpus.train= alone would score your model on {self.corpus.name}'s devel split; "
                "add corpus=custom, or give corpus.devel= too"
            )


@dataclass(kw_only=True)
class EvaluateSettings:
    checkpoint: Any  # A path or a list of them.
    predictions: str | None
    baseline: str | None
    find_entities: bool
    keep_trained: bool
    event_type: str | None
    gold: str | None
    split: str | None = _one_of("train", "devel", "test", None)
    annotators: Any  # A list of two paths, or None.
    rules: str
    task: int
    match: str
    report: str | None
    device: str
    corpus: Corpus
    parser: ParserSettings


@dataclass(kw_only=True)
class PredictSettings:
    checkpoint: Any  # A path or a list of them.
    input: str | None
    corpus: Corpus
    split: str | None = _one_of("train", "devel", "test", None)
    output: str
    folder_format: str | None = _one_of("standoff", "brat", None)
    find_entities: bool
    entity_types: Any  # A dict or None. Hydra would refuse new keys in a field typed as a dict.
    same_types: list[list[str]]
    threshold: float = _from(0, 1)
    cores: int | None = _from(1)
    scheduler: str | None
    chunk: int = _from(1)
    cache: bool | None
    device: str
    parser: ParserSettings

    def __post_init__(self) -> None:
        if not isinstance(self.entity_types, dict | None):
            raise BioeventError(
                f"entity_types is {self.entity_types}; write it like '{{Gene:Protein,DNA:Protein}}'"
            )


@dataclass(kw_only=True)
class InteractionsSettings(PredictSettings):
    mapping: str | None
    identify: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.checkpoint and (self.find_entities or self.scheduler):
            raise BioeventError("find_entities= and scheduler= are for a model; give checkpoint= too")


@dataclass(kw_only=True)
class EmbedSettings:
    input: str | None
    corpus: Corpus
    split: str | None = _one_of("train", "devel", "test", None)
    output: str
    seed: int = _from(0, 2**31)
    word2vec: Word2VecSettings


@dataclass(kw_only=True)
class LabelSettings:
    input: Any  # A path or a list of them.
    output: str
    facts: Any  # A path, a list of them or None.
    find_entities: bool
    checkpoint: Any
    cap: int = _from(1)
    sentences: int = _from(1)
    device: str
    corpus: Corpus
    parser: ParserSettings

    def __post_init__(self) -> None:
        if self.facts and self.checkpoint:
            raise BioeventError(
                "give facts= for distant supervision or checkpoint= for self-training, not both"
            )


@dataclass(kw_only=True)
class SuggestSettings:
    checkpoint: Any  # A path or a list of them.
    input: str
    output: str
    documents: int = _from(1, 10_000)
    project: str
    device: str
    parser: ParserSettings


@dataclass(kw_only=True)
class CheckSettings:
    input: str | None
    predictions: str | None
    top: int = _from(1)
    corpus: Corpus


@dataclass(kw_only=True)
class ViewSettings:
    input: str | None
    gold: str | None
    split: str | None = _one_of("train", "devel", "test", None)
    predictions: str | None
    annotators: Any  # A list of two paths, or None.
    output: str
    rules: str
    task: int
    match: str
    corpus: Corpus


@dataclass
class CompareSettings:
    runs: Any  # A path or a list of them.
    output: str | None


@dataclass
class CombineSettings:
    checkpoint: Any  # A path or a list of them.
    output: str
