"""Several sentences as one input to the shared layers.

The tokens of all sentences stand in one row, as do the nodes, and every index counts along that row.
Only the Bi-LSTM pads them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from bioevent.layers.inputs import SentenceInput
from bioevent.layers.lstm import Grid
from bioevent.layers.paths import Trees
from bioevent.layers.tensors import Tensors, join
from bioevent.layers.transformer import Pieces


@dataclass
class Tokens(Tensors):
    vectors: Tensor  # [tokens, vector size]
    words: Tensor  # [tokens]
    tags: Tensor  # [tokens]
    is_entity: Tensor  # [tokens]
    spellings: Tensor  # [tokens, spelling features]
    corpora: np.ndarray  # [tokens]
    grid: Grid
    trees: Trees
    # For a model with a transformer: its input, or its output [tokens, size] if that is already known.
    pieces: Pieces | None
    transformer_states: Tensor | None

    @classmethod
    def of(cls, sentences: Sequence[SentenceInput]) -> "Tokens":
        grid = Grid.of([len(sentence) for sentence in sentences])
        features = join(sentence.features for sentence in sentences)
        windows = [sentence.windows for sentence in sentences if sentence.windows]
        states = [s.transformer_states for s in sentences if s.transformer_states is not None]
        return cls(
            vectors=join(sentence.vectors for sentence in sentences).float(),
            words=features[:, 0],
            tags=features[:, 1],
            is_entity=features[:, 2].to(torch.bool),
            spellings=features[:, 3:],
            corpora=np.array([sentence.corpus for sentence in sentences])[grid.sentences],
            grid=grid,
            trees=Trees.of(np.concatenate([s.tree for s in sentences]), grid.first_tokens[grid.sentences]),
            pieces=Pieces.of(windows, grid.first_tokens.tolist()) if windows and not states else None,
            transformer_states=join(states).float() if states else None,
        )


@dataclass
class Nodes:
    """The entities and triggers that pairs are made of. Each stands at one token."""

    tokens: np.ndarray  # [nodes]
    types: np.ndarray  # [nodes] places in `Vocabulary.node_types`

    def __len__(self) -> int:
        return len(self.tokens)

    @classmethod
    def of(cls, sentences: Sequence[np.ndarray], grid: Grid) -> "Nodes":
        """Each sentence is [nodes, 2]: a token of that sentence, and a type."""
        tokens, types = np.concatenate(sentences).T
        return cls(tokens + grid.first_tokens.repeat([len(nodes) for nodes in sentences]), types)
