"""Starting a network from one that was trained with other labels."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from torch import nn

from bioevent.model.network import Network
from bioevent.model.vocabulary import Vocabulary
from bioevent.tasks.entities.tagger import Tagger

# What each row of a layer stands for, in the old network and in the new.
Rows = tuple[Sequence[Hashable], Sequence[Hashable]]
# The layers that have a row for each item of a vocabulary list.
ROWS = {
    "embeddings.words": "words",
    "embeddings.spellings": "spellings",
    "embeddings.tags": "tags",
    "triggers.labels": "triggers",
    "arguments.pairs.dependencies": "dependencies",
    "arguments.pairs.token_types": "node_types",
    "arguments.pairs.node_types": "node_types",
    "arguments.roles": "roles",
    "arguments.mate_roles": "roles",
    "arguments.attributes.3": "attributes",
    "relations.traits": "traits",
    "relations.labels": "relations",
    "relations.attributes": "mention_attributes",
}


def with_inputs_of(old: Vocabulary, new: Vocabulary) -> Vocabulary:
    """A small corpus shows few words, so keep all that the old network had learnt."""
    fields = ("words", "spellings", "tags", "dependencies", "traits")
    return replace(new, **{name: sorted({*getattr(old, name), *getattr(new, name)}) for name in fields})


def transfer(old: Network, new: Network, same_types: Sequence[Sequence[str]]) -> None:
    """Copy the shared layers whole, and the rows of the labels that both have. New labels start afresh."""
    rows = {layer: (getattr(old.vocabulary, f), getattr(new.vocabulary, f)) for layer, f in ROWS.items()}
    # Every corpus starts as the old network's target.
    rows["embeddings.corpora"] = ["target"], ["target"] * len(new.vocabulary.corpora)
    _copy(old, new, rows, same_types)


def transfer_tagger(old: Tagger, new: Tagger, same_types: Sequence[Sequence[str]]) -> None:
    before, now = old.vocabulary, new.vocabulary
    rows: dict[str, Rows] = {
        "features": (before.features, now.features),
        "widths": (range(before.widest), range(now.widest)),
        "as_inside": (before.types, now.types),
        "labels": (before.types, now.types),
    }
    _copy(old.network, new.network, rows, same_types)


def _copy(
    old: nn.Module, new: nn.Module, rows: Mapping[str, Rows], same_types: Sequence[Sequence[str]]
) -> None:
    old_weights = old.state_dict()
    for name, weights in new.state_dict().items():
        if name not in old_weights:
            continue
        if (layer := name.rpartition(".")[0]) not in rows:
            weights.copy_(old_weights[name])
            continue
        old_items, new_items = rows[layer]
        places = {item: row for row, item in enumerate(old_items)}
        for form in ("{}", "<{}>"):  # An entity's type stands among the tags in angle brackets.
            for group in ([form.format(type_name) for type_name in group] for group in same_types):
                places = {alias: places[item] for item in group if item in places for alias in group} | places
        for row, item in enumerate(new_items):
            if item in places:
                weights[row] = old_weights[name][places[item]]
