"""Starting a network from one that was trained with other labels."""

from collections.abc import Sequence
from dataclasses import replace

from bioevent.model.network import Network
from bioevent.model.vocabulary import Vocabulary

# The layers that have a row for each item of a vocabulary list.
ROWS = {
    "embeddings.words": "words",
    "embeddings.spellings": "spellings",
    "embeddings.tags": "tags",
    "embeddings.corpora": "corpora",
    "triggers.labels": "triggers",
    "arguments.pairs.dependencies": "dependencies",
    "arguments.pairs.token_types": "node_types",
    "arguments.pairs.node_types": "node_types",
    "arguments.roles": "roles",
    "arguments.mate_roles": "roles",
    "arguments.attributes.3": "attributes",
}


def with_inputs_of(old: Vocabulary, new: Vocabulary) -> Vocabulary:
    """A small corpus shows few words, so keep all that the old network had learnt."""
    fields = ("words", "spellings", "tags", "dependencies")
    return replace(new, **{name: sorted({*getattr(old, name), *getattr(new, name)}) for name in fields})


def transfer(old: Network, new: Network, same_types: Sequence[Sequence[str]]) -> None:
    """Copy the shared layers whole, and the rows of the labels that both have. New labels start afresh."""
    old_weights = old.state_dict()
    for name, weights in new.state_dict().items():
        if name not in old_weights:
            continue
        field = ROWS.get(name.rpartition(".")[0])
        if field is None:
            weights.copy_(old_weights[name])
        elif field == "corpora":
            weights.copy_(old_weights[name][0])
        else:
            rows = {item: row for row, item in enumerate(getattr(old.vocabulary, field))}
            for form in ("{}", "<{}>"):  # An entity's type stands among the tags in angle brackets.
                for group in ([form.format(type_name) for type_name in group] for group in same_types):
                    rows = {alias: rows[item] for item in group if item in rows for alias in group} | rows
            for row, item in enumerate(getattr(new.vocabulary, field)):
                if item in rows:
                    weights[row] = old_weights[name][rows[item]]
