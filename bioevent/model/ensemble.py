"""Models that predict the same types, and whose probabilities are averaged."""

from collections.abc import Iterator, Sequence

from torch import Tensor

from bioevent.errors import BioeventError
from bioevent.layers.batch import Tokens
from bioevent.model.model import Model
from bioevent.model.network import Network
from bioevent.text.sentence import Sentence, batches_by_length


class Ensemble:
    """One or more models whose probabilities are averaged. The first one's thresholds apply."""

    def __init__(self, models: Sequence[Model]) -> None:
        self.models, self.first = models, models[0]
        if any(_outputs(model.network) != _outputs(self.first.network) for model in models):
            raise BioeventError(
                "several models predict the same event types but have different labels, so their "
                "probabilities cannot be averaged; combine only models trained on the same corpora"
            )
        # The members of one run take the same input, so the first of them prepares it for all.
        self.readers = {model: next(m for m in models if _reads_alike(m, model)) for model in models}

    def encode(
        self, sentences: Sequence[Sentence]
    ) -> Iterator[tuple[list[int], list[tuple[Network, Tokens, Tensor]]]]:
        """For each batch, its sentences' indices, and each network with its input and Bi-LSTM states."""
        for indices in batches_by_length([len(sentence) for sentence in sentences]):
            device = self.first.network.triggers.labels.weight.device
            inputs = {
                reader: Tokens.of([reader.input(sentences[i]) for i in indices]).to(device)
                for reader in set(self.readers.values())
            }
            members = [
                (model.network, inputs[reader], model.network(inputs[reader]))
                for model, reader in self.readers.items()
            ]
            yield indices, members


def _reads_alike(one: Model, other: Model) -> bool:
    has_transformer = one.network.embeddings.transformer or other.network.embeddings.transformer
    is_alike = one.vectors is other.vectors and one.network.vocabulary == other.network.vocabulary
    return one is other or (is_alike and not has_transformer)


def _outputs(network: Network) -> tuple[object, ...]:
    labels, relations = network.labels, network.labels.relations
    return (
        labels.vocabulary.node_types,
        labels.events,
        relations.relations,
        relations.attributes,
        relations.exclusive,
        network.settings.is_paper,
    )
