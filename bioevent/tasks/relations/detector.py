"""The relation detector: how two given mentions are related, and which attributes each has.

After Tourille, Ferret, Névéol and Tannier (SemEval-2016 Task 12), on the argument detector's pairs.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from bioevent.layers.dropout import Dropout
from bioevent.layers.pairs import Context
from bioevent.model.batch import Grid, Links
from bioevent.model.vocabulary import Vocabulary
from bioevent.settings import ModelSettings


class RelationScores(NamedTuple):
    relations: Tensor  # [pairs, relation labels]
    sources: Tensor  # [nodes] of being the first argument of any relation
    attributes: Tensor  # [nodes, mention attributes]


class RelationDetector(nn.Module):
    def __init__(self, vocabulary: Vocabulary, node_size: int, settings: ModelSettings) -> None:
        super().__init__()
        size = settings.pair_size
        self.traits = nn.EmbeddingBag(len(vocabulary.traits), size, mode="sum", padding_idx=0)
        nn.init.normal_(self.traits.weight, std=0.05)
        self.mentions = nn.Linear(node_size + 2 * settings.lstm_size, size)
        self.sources = nn.Linear(size, 1)
        attributes = len(vocabulary.mention_attributes)
        self.attributes = nn.Linear(size, attributes) if attributes else None
        self.as_ends = nn.Linear(size + 1, 2 * size)
        self.labels = nn.Linear(size, len(vocabulary.relations))
        self.dropout = Dropout(settings.dropout)

    def forward(
        self, states: Tensor, grid: Grid, context: Context, pairs: Tensor, links: Links
    ) -> RelationScores:
        """`states` are the Bi-LSTM's, and `pairs` [pairs, pair size] the Tree-LSTM's for `links.pairs`."""
        nodes = len(links.traits)  # False triggers may follow them.
        passages = states.new_zeros(grid.shape[1], states.shape[1]).index_add(0, grid.sentences, states)
        passages = passages / grid.sentences.bincount().unsqueeze(1)
        around = passages.index_select(0, grid.sentences[context.nodes.tokens[:nodes]])
        mentions = self.mentions(torch.cat([context.node_states[:nodes], around], dim=1))
        mentions = self.dropout((mentions + self.traits(links.traits)).relu())

        sources = self.sources(mentions)
        as_first, as_second = self.as_ends(torch.cat([mentions, sources.sigmoid()], dim=1)).chunk(2, dim=1)
        first, second = links.pairs.unbind(1)
        pairs = pairs + as_first.index_select(0, first) + as_second.index_select(0, second)
        logits = self.labels(self.dropout((pairs + self.traits(links.pair_traits)).relu()))
        relations = logits.masked_fill(~links.open_labels, -torch.inf)
        attributes = self.attributes(mentions) if self.attributes else mentions[:, :0]
        return RelationScores(relations, sources.squeeze(1), attributes)
