"""Hydra's composed config to typed settings, with messages that say what would have been valid."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from math import inf
from pathlib import Path
from typing import Any, TypeVar, cast

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from bioevent import settings
from bioevent.corpora.corpus import Corpus
from bioevent.errors import BioeventError
from bioevent.settings import CONF

Settings = TypeVar("Settings")

PATH_KEYS = frozenset(
    {"input", "output", "checkpoint", "gold", "predictions", "baseline", "report"}
    | {
        "facts",
        "project",
        "runs",
        "annotators",
        "mapping",
        "vectors",
        "init",
        "resume",
        "corpus.train",
        "corpus.devel",
        "tagger.unlabelled",
        "tagger.dictionary",
    }
)
# The settings that take a list of paths.
LIST_KEYS = ("facts", "checkpoint", "input", "runs", "annotators", "extra", "tagger.extra")

# The Hydra plugins that the manual names.
PLUGINS = {"sweeper/optuna": "hydra-optuna-sweeper", "launcher/submitit_slurm": "hydra-submitit-launcher"}

SCHEMAS: dict[str, type] = {
    "train": settings.TrainSettings,
    "evaluate": settings.EvaluateSettings,
    "compare": settings.CompareSettings,
    "predict": settings.PredictSettings,
    "interactions": settings.InteractionsSettings,
    "embed": settings.EmbedSettings,
    "label": settings.LabelSettings,
    "suggest": settings.SuggestSettings,
    "check": settings.CheckSettings,
    "combine": settings.CombineSettings,
    "view": settings.ViewSettings,
}
for _command, _schema in SCHEMAS.items():
    ConfigStore.instance().store(f"{_command}_schema", _schema)


def compose_config(command: str, overrides: Sequence[str]) -> DictConfig:
    """A command's config, from inside a running command or from plain Python."""
    quoted = [quote(override) for override in overrides]
    try:
        if GlobalHydra.instance().is_initialized():
            return compose(command, quoted)
        with initialize_config_dir(str(CONF), version_base="1.3"):
            return compose(command, quoted)
    except HydraException as error:
        raise explain(error, command) from error


def as_overrides(settings: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """Keyword arguments as the command line writes them. A dictionary is a group of settings."""
    for key, value in settings.items():
        if isinstance(value, Mapping):
            adding = (
                "+" if key == "logger_options" else ""
            )  # Its keys are the logger's, and not in the schema.
            yield from as_overrides(value, f"{adding}{prefix}{key}.")
        elif isinstance(value, str | Path):
            yield f"{prefix}{key}={value}"
        else:
            yield f"{prefix}{key}={json.dumps(value, default=str, ensure_ascii=False)}"


def to_settings(config: DictConfig, schema: type[Settings]) -> Settings:
    if missing := sorted(OmegaConf.missing_keys(config)):
        raise BioeventError(f"missing {' and '.join(f'{key}=' for key in missing)}; see --help")
    _check(config, schema, "")
    return cast(Settings, OmegaConf.to_object(config))


def is_corpus_folder(name: str) -> bool:
    return not (CONF / "corpus" / f"{name}.yaml").is_file() and Path(name).is_dir()


def named_corpus(name: str) -> Corpus:
    """A corpus of `conf/corpus`, or else a folder of training documents."""
    is_folder = is_corpus_folder(name)
    corpus = cast(
        Corpus,
        OmegaConf.to_object(compose_config("check", [f"corpus={'custom' if is_folder else name}"]).corpus),
    )
    if is_folder:
        corpus.name = corpus.train = name
    return corpus


def quote(argument: str, sweeping: bool = False) -> str:
    """Keep a path as typed, where Hydra would refuse "a (é)", split "a,b" or make a number of "2024_01"."""
    key, equals, value = argument.partition("=")
    if not equals or key.startswith("-"):
        return argument
    try:
        (override,) = OverridesParser.create().parse_overrides([argument])
    except HydraException:
        override = None
    if override and sweeping and override.is_sweep_override():
        return argument
    if key in LIST_KEYS and (items := re.fullmatch(r"\[(.*)\]", value)) and not Path(value).exists():
        if override and re.search("['\"]", value):  # The user has quoted its items.
            return argument
        paths = filter(None, map(str.strip, items[1].split(",")))
        return f"{key}=[{','.join(map(_quoted_path, paths))}]"
    if override and (key not in PATH_KEYS or value == "null" or value.startswith(("'", '"'))):
        return argument
    return f"{key}={_quoted_path(value)}"


def _quoted_path(path: str) -> str:
    return QuotedString(os.path.expanduser(path), Quote.single).with_quotes()  # noqa: PTH111


def explain(error: HydraException | OmegaConfBaseException, command: str) -> BioeventError:
    """Hydra's own advice, to add a mistyped key with `+`, would only hide the mistake."""
    if isinstance(error, MissingConfigException) and error.options:
        group, _, name = str(error.missing_cfg_file).partition("/")
        plugin = f", or run: pip install {PLUGINS[name]}" if name in PLUGINS else ""
        return BioeventError(
            f"there is no {group} '{name}'; choose one of: {', '.join(error.options)}{plugin}"
        )
    if match := re.match(r"Could not override '([^']+)'", str(error)):
        return _unknown_key(match[1], SCHEMAS[command])
    if match := re.match(r"Could not append to config. An item is already at '([^']+)'", str(error)):
        return BioeventError(f"{match[1]} is a setting already; write it without the +")
    causes = (str(cause).split("\n")[0] for cause in (error, error.__cause__) if cause)
    said = ": ".join(causes).rstrip(".")
    return BioeventError(f"{said}; settings are written key=value, lists 'key=[A,B]', and sweeps need -m")


def _check(config: DictConfig, schema: Any, prefix: str, root: Any = None) -> None:
    known = {field.name: field for field in fields(schema)}
    for key, value in ((str(key), value) for key, value in config.items()):
        if key not in known:  # One added with `+` gets past Hydra, and would be dropped without a word.
            raise _unknown_key(prefix + key, root or schema)
        low, high = known[key].metadata.get("bounds", (None, None))
        if low is not None and value is not None and not low <= value <= high:
            bounds = f"at least {low}" if high == inf else f"from {low} to {high}"
            raise BioeventError(f"{prefix}{key} is {value}; it must be {bounds}")
        if value not in (choices := known[key].metadata.get("choices", [value])):
            raise BioeventError(
                f"{prefix}{key} is '{value}'; choose one of: {', '.join(filter(None, choices))}"
            )
        if is_dataclass(known[key].type):
            _check(value, known[key].type, f"{prefix}{key}.", root or schema)


def _unknown_key(key: str, schema: Any) -> BioeventError:
    prefix = ""
    for part in key.split(".")[:-1]:
        group = next((field.type for field in fields(schema) if field.name == part), None)
        if not is_dataclass(group):
            break
        schema, prefix = group, f"{prefix}{part}."
    valid = [prefix + field.name for field in fields(schema) if "omegaconf_ignore" not in field.metadata]
    groups = [field for field in fields(schema) if is_dataclass(field.type)]
    if meant := [f"{g.name}.{key}" for g in groups if key in cast(Any, g.type).__annotations__]:
        return BioeventError(f"there is no setting '{key}'; did you mean {' or '.join(meant)}?")
    return BioeventError(f"there is no setting '{key}'; choose from: {', '.join(valid)}")
