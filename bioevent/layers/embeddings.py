"""Words to states in context: embeddings and the Bi-LSTM, which both detectors share."""

import torch
from torch import Tensor, nn

from bioevent.layers.dropout import Dropout, hide_rows
from bioevent.layers.transformer import Transformer
from bioevent.model.batch import Grid, Tokens
from bioevent.model.vocabulary import Vocabulary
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

    def forward(self, tokens: Tokens) -> Tensor:
        """[tokens, size]"""
        word_dropout = torch.where(tokens.is_entity, self.settings.name_dropout, self.settings.word_dropout)
        parts = [
            self._hide(tokens.vectors + self.words(tokens.words), word_dropout),
            self._hide(self.tags(tokens.tags), self.settings.word_dropout * ~tokens.is_entity)
            + self.corpora(tokens.corpora),
        ]
        if self.spellings is not None:
            parts.append(self._hide(self.spellings(tokens.spellings), word_dropout))
        if self.transformer:
            contextual = (
                self.transformer(tokens.pieces, len(tokens.words)) if tokens.pieces else tokens.contextual
            )
            assert contextual is not None
            parts.append(self._hide(contextual, word_dropout))
        return torch.cat(parts, dim=1)

    def _hide(self, embeddings: Tensor, probabilities: Tensor) -> Tensor:
        return hide_rows(embeddings, probabilities) if self.training else embeddings


class BiLSTM(nn.Module):
    """Each direction is an LSTM of its own, over sentences padded at the far end.

    So padding never reaches a token's state, and no packing is needed, which on a CPU is much slower.
    """

    def __init__(self, input_size: int, hidden_size: int, layers: int, dropout: float) -> None:
        super().__init__()
        sizes = [input_size] + [2 * hidden_size] * (layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden_size) for size in sizes)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden_size) for size in sizes)
        self.dropout = Dropout(dropout)

    def forward(self, inputs: Tensor, grid: Grid) -> Tensor:
        """[tokens, input_size] to [tokens, 2 * hidden_size]."""
        states = inputs
        for layer, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            dropped = self.dropout(states)
            passes = (ahead, grid.forwards), (back, grid.backwards)
            outputs = torch.cat([_run(lstm, dropped, places, grid.shape) for lstm, places in passes], dim=1)
            states = states + outputs if layer else outputs
        return states


def _run(lstm: nn.Module, inputs: Tensor, places: Tensor, grid: tuple[int, int]) -> Tensor:
    padded = inputs.new_zeros(grid[0] * grid[1], inputs.shape[1]).index_copy_(0, places, inputs)
    # Always in full precision: few CPUs have a bfloat16 LSTM, and cuDNN's would use unscaled float16.
    with torch.autocast(inputs.device.type, enabled=False):
        states, _ = lstm(padded.unflatten(0, grid).float())  # [longest, sentences, hidden]
    return states.flatten(0, 1).index_select(0, places)
