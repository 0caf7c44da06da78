"""Starting a network from one that was trained with other labels."""

from collections.abc import Sequence
from dataclasses import replace

from torch import nn

from bioevent.model.examples import Labels


def with_inputs_of(old: Labels, new: Labels) -> Labels:
    """A small corpus shows few words, so keep all that the old network had learnt."""
    fields = ("words", "spellings", "tags", "dependencies")
    merged = {
        name: sorted({*getattr(old.vocabulary, name), *getattr(new.vocabulary, name)}) for name in fields
    }
    features = sorted({*old.relations.features, *new.relations.features})
    return Labels(replace(new.vocabulary, **merged), new.events, replace(new.relations, features=features))


def transfer(old: nn.Module, new: nn.Module, same_types: Sequence[Sequence[str]]) -> None:
    """Copies the layers whole, or if their rows have names, the rows that both networks have."""
    old_weights, old_rows, new_rows = old.state_dict(), _row_names(old), _row_names(new)
    for name, weights in new.state_dict().items():
        if name not in old_weights:
            continue
        if (layer := name.rpartition(".")[0]) not in new_rows:
            weights.copy_(old_weights[name])
            continue
        places = {item: row for row, item in reversed(list(enumerate(old_rows[layer])))}
        for form in ("{}", "<{}>"):  # An entity's type stands among the tags in angle brackets.
            for group in ([form.format(type_name) for type_name in group] for group in same_types):
                places = {alias: places[item] for item in group if item in places for alias in group} | places
        for row, item in enumerate(new_rows[layer]):
            if item in places:
                weights[row] = old_weights[name][places[item]]


def _row_names(network: nn.Module) -> dict[str, Sequence[str]]:
    """A module whose layers have a row for each word or label lists those in its `row_names`."""
    return {
        f"{path}.{layer}".lstrip("."): names
        for path, module in network.named_modules()
        for layer, names in getattr(module, "row_names", {}).items()
    }
