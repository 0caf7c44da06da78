"""Tokens to vectors: word2vec and the part of speech, which the Bi-LSTM then reads."""

import torch
from torch import Tensor, nn

from bioevent.layers.batch import Tokens
from bioevent.layers.dropout import hide_rows
from bioevent.layers.inputs import Vocabulary
from bioevent.layers.tensors import to_device_of
from bioevent.layers.transformer import Transformer
from bioevent.settings import ModelSettings


class Embeddings(nn.Module):
    """A token is [word vector; POS embedding], to which the default architecture adds its spelling.

    Word vectors are trained as a correction to word2vec's, which starts at zero. So the table itself,
    which can be gigabytes, stays out of the optimiser, and a word unseen in training keeps its vector.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        vector_size: int,
        settings: ModelSettings,
        transformer: Transformer | None,
    ) -> None:
        super().__init__()
        self.settings = settings
        self.words = nn.Embedding(len(vocabulary.words), vector_size, padding_idx=0)
        self.tags = nn.Embedding(len(vocabulary.tags), settings.tag_size, padding_idx=0)
        self.corpora = nn.Embedding(len(vocabulary.corpora), settings.tag_size)
        nn.init.zeros_(self.words.weight)
        self.spellings = None
        self.size = vector_size + settings.tag_size
        if not settings.is_paper:
            self.spellings = nn.EmbeddingBag(
                len(vocabulary.spellings), settings.tag_size, mode="sum", padding_idx=0
            )
            nn.init.normal_(self.spellings.weight, std=0.1)
            self.size += settings.tag_size
        self.transformer = transformer
        self.size += transformer.size if transformer else 0
        self.row_names = {name: getattr(vocabulary, name) for name in ("words", "spellings", "tags")}
        self.row_names["corpora"] = ["target"] * len(vocabulary.corpora)  # Each starts as the old target.

    def forward(self, tokens: Tokens) -> Tensor:
        """[tokens, size]"""
        word_dropout = torch.where(tokens.is_entity, self.settings.name_dropout, self.settings.word_dropout)
        parts = [
            self._hide(tokens.vectors + self.words(tokens.words), word_dropout),
            self._hide(self.tags(tokens.tags), self.settings.word_dropout * ~tokens.is_entity)
            + self.corpora(to_device_of(tokens.words, tokens.corpora)),
        ]
        if self.spellings is not None:
            parts.append(self._hide(self.spellings(tokens.spellings), word_dropout))
        if self.transformer:
            contextual = (
                self.transformer(tokens.pieces, len(tokens.words))
                if tokens.pieces
                else tokens.transformer_states
            )
            assert contextual is not None
            parts.append(self._hide(contextual, word_dropout))
        return torch.cat(parts, dim=1)

    def _hide(self, embeddings: Tensor, probabilities: Tensor) -> Tensor:
        return hide_rows(embeddings, probabilities) if self.training else embeddings
