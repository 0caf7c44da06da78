"""Brings the contents of a checkpoint of any released version up to the current one."""

from typing import Any

from bioevent.annotation.papers import NOT_RECORDED
from bioevent.layers.inputs import NONE

# How the names of parameters start in version 2, and in version 3.
_RENAMED_IN_3 = {
    "arguments.pairs.": "tree.",
    "arguments.mates.": "arguments.same_event.",
    "arguments.mate_roles.": "arguments.role_embeddings.",
    "relations.traits.": "relations.features.",
    "relations.labels.": "relations.relations.",
}


def migrate(saved: dict[str, Any]) -> None:
    for step in (_from_1, _from_2, _from_3)[saved["format_version"] - 1 :]:
        step(saved)


def _from_1(saved: dict[str, Any]) -> None:
    """Version 1 has no tagger, and knows neither relations nor the attributes of entities."""
    saved["tagger"] = None
    for model in saved["models"]:
        model["vocabulary"] |= {"relations": [NONE], "mention_attributes": [], "traits": [NONE]}
        for schema in model["schemas"]:
            schema |= {"relation_types": {}, "mention_attributes": {}, "reach": 0}


def _from_2(saved: dict[str, Any]) -> None:
    """Version 2 has every task's labels in one vocabulary, no parser, and no record of what trained it."""
    saved |= {"parser": None, "trained_on": NOT_RECORDED}
    for model in saved["models"]:
        take = model["vocabulary"].pop
        model["events"] = {name: take(name) for name in ("triggers", "roles", "attributes")}
        model["relations"] = {
            "relations": take("relations"),
            "attributes": take("mention_attributes"),
            "features": take("traits"),
            "exclusive": True,
        }
        model["settings"]["relation_threshold"] = 0.3
        for old, new in _RENAMED_IN_3.items():
            model["weights"] = {name.replace(old, new): value for name, value in model["weights"].items()}


def _from_3(saved: dict[str, Any]) -> None:
    """Version 3's transformer states are four times as large. They are the last of the Bi-LSTM's inputs."""
    for weights in (model["weights"] for model in saved["models"] if model["transformer"]):
        tables = (weights.get(f"embeddings.{name}.weight") for name in ("words", "tags", "spellings"))
        # The paper's architecture has no spellings.
        first_column = sum(table.shape[1] for table in tables if table is not None)
        for name in ("lstm.forwards.0.weight_ih_l0", "lstm.backwards.0.weight_ih_l0"):
            weights[name] = weights[name].clone()
            weights[name][:, first_column:] *= 4
