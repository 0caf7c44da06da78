"""A pretrained transformer beneath the Bi-LSTM. It needs the `transformer` extra."""

import json
import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from bioevent.errors import BioeventError

# A sentence longer than this is read in overlapping windows.
WINDOW_PIECES = 256
# Of a longer word, such as a gene's sequence, the first pieces stand for the whole.
WORD_PIECES = 32
NO_TOKEN = -1
# Unscaled, BERT's 768 states would drown the word vector's 100 dimensions, and F1 would fall.
STATE_SCALE = 0.25


@dataclass
class Pieces:
    """Word pieces in windows. A piece that is padding, a marker or only context belongs to `NO_TOKEN`."""

    ids: Tensor  # [windows, pieces]
    mask: Tensor  # [windows, pieces]
    tokens: Tensor  # [windows, pieces]

    @classmethod
    def of(cls, sentences: Sequence[Sequence[np.ndarray]], first_tokens: Sequence[int]) -> "Pieces":
        """Each sentence is a list of windows, and each window [pieces, 2] ids and tokens."""
        placed = zip(sentences, first_tokens, strict=True)
        windows = [(window, first) for sentence, first in placed for window in sentence]
        shape = len(windows), max(len(window) for window, _ in windows)
        ids, mask, tokens = np.zeros(shape, np.int64), np.zeros(shape, np.int64), np.full(shape, NO_TOKEN)
        for row, (window, first) in enumerate(windows):
            ids[row, : len(window)], mask[row, : len(window)] = window[:, 0], 1
            tokens[row, : len(window)] = np.where(window[:, 1] == NO_TOKEN, NO_TOKEN, window[:, 1] + first)
        return cls(*map(torch.from_numpy, (ids, mask, tokens)))


class Transformer(nn.Module):
    """A token's vector is the mean of its pieces' last states, normalised and scaled."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.model, self.tokenizer = model, tokenizer
        self.model.pooler = None  # Never used, and DDP stops at a parameter without a gradient.
        self.size: int = model.config.hidden_size
        self.in_bfloat16 = False  # Training sets this on a CPU that has bfloat16.
        tokenizer.no_truncation()
        tokenizer.no_padding()
        marked = tokenizer.encode(["a"], is_pretokenized=True)
        word_pieces = [i for i, word in enumerate(marked.word_ids) if word is not None]
        self._opening, self._closing = marked.ids[: word_pieces[0]], marked.ids[word_pieces[-1] + 1 :]
        self._window = min(WINDOW_PIECES, getattr(model.config, "max_position_embeddings", WINDOW_PIECES) - 8)

    @classmethod
    def pretrained(cls, name: str) -> "Transformer":
        """By its name on the Hugging Face hub, or from a folder."""
        library = _library()
        try:
            tokenizer = library.AutoTokenizer.from_pretrained(name, add_prefix_space=True).backend_tokenizer
            return cls(
                library.AutoModel.from_pretrained(name, dtype=torch.float32, weights_only=True), tokenizer
            )
        except (OSError, ValueError, AttributeError) as error:
            raise BioeventError(
                f"cannot load the transformer '{name}' ({str(error).splitlines()[0]}); give the hub name "
                "or the folder of an encoder with a fast tokenizer"
            ) from error

    def describe(self) -> dict[str, str]:
        """All but the weights, so that a checkpoint needs neither the hub nor the folder."""
        return {
            "config": self.model.config.to_json_string(use_diff=False),
            "tokenizer": self.tokenizer.to_str(),
        }

    @classmethod
    def described(cls, description: dict[str, str]) -> "Transformer":
        library = _library()
        from tokenizers import Tokenizer

        config = library.AutoConfig.for_model(**json.loads(description["config"]))
        model = library.AutoModel.from_config(config, trust_remote_code=False)
        return cls(model, Tokenizer.from_str(description["tokenizer"]))

    def windows(self, words: Sequence[str]) -> list[np.ndarray]:
        """Each [pieces, 2] ids and tokens. Windows overlap, but each piece counts in only one."""
        encoding = self.tokenizer.encode(list(words), is_pretokenized=True, add_special_tokens=False)
        pieces = np.array([encoding.ids, encoding.word_ids], np.int64).T
        pieces = pieces[np.arange(len(pieces)) - pieces[:, 1].searchsorted(pieces[:, 1]) < WORD_PIECES]
        margin = 0 if len(pieces) <= self._window else self._window // 4
        step = self._window - 2 * margin
        windows = []
        for start in range(0, max(len(pieces), 1), step):
            before, after = (
                pieces[max(start - margin, 0) : start, 0],
                pieces[start + step : start + step + margin, 0],
            )
            parts = (
                _context([*self._opening, *before]),
                pieces[start : start + step],
                _context([*after, *self._closing]),
            )
            windows.append(np.concatenate(parts))
        return windows

    def forward(self, pieces: Pieces, tokens: int) -> Tensor:
        """[tokens, size]"""
        with torch.autocast("cpu", torch.bfloat16) if self.in_bfloat16 else nullcontext():
            output = self.model(input_ids=pieces.ids, attention_mask=pieces.mask)
        states = output.last_hidden_state.flatten(0, 1).float()
        rows = pieces.tokens.flatten() + 1  # Row 0 collects what belongs to no token.
        sums = states.new_zeros(tokens + 1, self.size).index_add(0, rows, states)
        counts = states.new_zeros(tokens + 1).index_add(0, rows, torch.ones_like(states[:, 0]))
        means = (sums / counts.clamp(min=1).unsqueeze(1))[1:]
        return STATE_SCALE * nn.functional.layer_norm(means, [self.size])


def _context(ids: Sequence[int]) -> np.ndarray:
    return np.array([(piece, NO_TOKEN) for piece in ids], np.int64).reshape(-1, 2)


def _library() -> Any:
    # Or, on a GPU, recent releases would fetch compiled code from the hub and run it.
    os.environ["USE_HUB_KERNELS"] = "NO"
    try:
        import transformers
    except ModuleNotFoundError as error:
        raise BioeventError(
            "a transformer encoder needs one more package; run: pip install transformers"
        ) from error
    transformers.logging.set_verbosity_error()
    return transformers
