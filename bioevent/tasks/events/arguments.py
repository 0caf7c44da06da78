"""The argument detector: the role of each candidate, and which arguments of a trigger share an event."""

import torch
from torch import Tensor, nn

from bioevent.layers.dropout import Dropout
from bioevent.layers.pairs import Context, PathPairs, TreePairs
from bioevent.model.vocabulary import Vocabulary
from bioevent.settings import ModelSettings


class ArgumentDetector(nn.Module):
    def __init__(self, vocabulary: Vocabulary, settings: ModelSettings) -> None:
        super().__init__()
        hidden = settings.pair_size
        self.pairs = PathPairs(settings) if settings.is_paper else TreePairs(vocabulary, settings)
        # The default's pairs are a hidden layer. The paper's go straight to the softmax.
        self.hidden = (
            nn.Identity() if settings.is_paper else nn.Sequential(nn.ReLU(), Dropout(settings.dropout))
        )
        self.roles = nn.Linear(self.pairs.size, len(vocabulary.roles))
        self.mate_roles = nn.Embedding(len(vocabulary.roles), settings.tag_size)
        self.mates = _perceptron(3 * self.pairs.size + 2 * settings.tag_size, hidden, 1, settings.dropout)
        self.attributes = None
        if vocabulary.attributes:
            self.attributes = _perceptron(
                self.pairs.node_size, hidden, len(vocabulary.attributes), settings.dropout
            )

    def score_roles(self, context: Context, triggers: Tensor, fillers: Tensor, open_roles: Tensor) -> Tensor:
        """The nodes [pairs] and [pairs] to logits [pairs, role labels], where only `open_roles` compete."""
        logits = self.roles(self.hidden(self.pairs(context, triggers, fillers)))
        return logits.masked_fill(~open_roles, -torch.inf)

    def score_mates(self, context: Context, mates: Tensor) -> Tensor:
        """Rows of a trigger, two fillers and their roles [mates, 5] to logits [mates].

        The path between the two fillers tells "A binds B" from "A and B bind".
        """
        sides = self.pairs(context, mates[:, [0, 0, 1]].flatten(), mates[:, [1, 2, 2]].flatten())
        features = [
            self.hidden(sides).view(-1, 3 * self.pairs.size),
            self.mate_roles(mates[:, 3:5]).flatten(1),
        ]
        return self.mates(torch.cat(features, dim=1)).squeeze(1)

    def score_attributes(self, states: Tensor) -> Tensor:
        """Rows of `Context.node_states` to logits [nodes, attributes]."""
        return states[:, :0] if self.attributes is None else self.attributes(states)


def _perceptron(inputs: int, hidden: int, outputs: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), Dropout(dropout), nn.Linear(hidden, outputs))
