"""The batches that Lightning draws from the training examples."""

import random
from collections.abc import Callable, Collection, Iterator, Sequence, Sized
from typing import Any

import numpy as np
import torch
from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader, Sampler

from bioevent.annotation.document import Document
from bioevent.layers.batch import Tokens
from bioevent.layers.tensors import Tensors
from bioevent.layers.transformer import Transformer
from bioevent.model.examples import Example
from bioevent.progress import progress_bar
from bioevent.text.sentence import batches_by_length

VALIDATION_DOCUMENTS = 100


@torch.no_grad()
def add_frozen_states(examples: Sequence[Example], transformer: Transformer, device: str) -> None:
    """A frozen transformer gives the same states in every epoch, so it need run only once."""
    transformer.to(device).eval()
    sentences = [sentence for example in examples for sentence in example.sentences]
    lengths = [len(sentence) for sentence in sentences]
    for indices in progress_bar("Transformer", "batches", list(batches_by_length(lengths))):
        tokens = Tokens.of([sentences[i] for i in indices]).to(torch.device(device))
        states = transformer(tokens.pieces, len(tokens.words)).half().cpu()
        for index, sentence_states in zip(indices, states.split([lengths[i] for i in indices]), strict=True):
            sentences[index].transformer_states = sentence_states.numpy()


class LengthBatches(Sampler[list[int]]):
    """One process's share of an epoch's batches, which depend on the seed and the epoch alone.

    The sentences in `alternating` take turns: each is in every second epoch.
    """

    def __init__(
        self,
        lengths: Sequence[int],
        max_tokens: int,
        seed: int,
        rank: int = 0,
        processes: int = 1,
        alternating: Collection[int] = (),
        counts: Sequence[int] | None = None,
    ) -> None:
        self.lengths, self.counts, self.max_tokens, self.seed = lengths, counts, max_tokens, seed
        self.rank, self.processes = rank, processes
        self.epoch = 0
        always = sorted(set(range(len(lengths))) - set(alternating))
        by_length = sorted(alternating, key=lengths.__getitem__)
        self.turns = [always + by_length[turn::2] for turn in (0, 1)]
        most = max(len(list(batches_by_length(lengths, max_tokens, turn, counts))) for turn in self.turns)
        self.steps = -(-most // processes)

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return self.steps

    def __iter__(self) -> Iterator[list[int]]:
        chance = random.Random(f"{self.seed} {self.epoch}")
        turn = self.turns[self.epoch % 2]
        order = chance.sample(turn, len(turn))
        batches = list(batches_by_length(self.lengths, self.max_tokens, order, self.counts))
        chance.shuffle(batches)
        # Epochs and processes must take equally many steps, so the last may repeat one of the first batches.
        for step in range(self.steps):
            yield batches[(step * self.processes + self.rank) % len(batches)]


class TrainingData(LightningDataModule):
    """Training batches are sentences. Validation batches are whole documents, as the scorer needs."""

    def __init__(
        self,
        examples: Sequence[Sized],
        collate: Callable[[Any], Tensors],
        devel: Sequence[Document],
        batch_tokens: int,
        seed: int,
        alternating: Collection[int] = (),
    ) -> None:
        super().__init__()
        self.examples, self.collate, self.devel = examples, collate, devel
        self.batch_tokens, self.seed, self.alternating = batch_tokens, seed, alternating

    @property
    def sentence_counts(self) -> list[int]:
        return [len(example.sentences) if isinstance(example, Example) else 1 for example in self.examples]

    def batches(self, rank: int, processes: int) -> LengthBatches:
        lengths = [len(example) for example in self.examples]
        return LengthBatches(
            lengths, self.batch_tokens, self.seed, rank, processes, self.alternating, self.sentence_counts
        )

    def train_dataloader(self) -> DataLoader[Tensors]:
        assert self.trainer
        batches = self.batches(self.trainer.global_rank, self.trainer.world_size)
        # On resuming, Lightning starts the loader before it tells the sampler the epoch.
        batches.set_epoch(self.trainer.current_epoch)
        return DataLoader(
            np.fromiter(self.examples, object),  # type: ignore[arg-type]  # An array, to be indexed by a list.
            sampler=batches,
            collate_fn=self.collate,
            batch_size=None,
            generator=torch.Generator(),  # Or it would draw from dropout's, in all but a run's first epoch.
            pin_memory=self.trainer.strategy.root_device.type == "cuda",
        )

    def val_dataloader(self) -> DataLoader[list[Document]]:
        """Shares are not padded, so no document counts twice. An empty share still makes one batch."""
        assert self.trainer
        share = self.devel[self.trainer.global_rank :: self.trainer.world_size]
        chunks = [
            share[i : i + VALIDATION_DOCUMENTS] for i in range(0, max(len(share), 1), VALIDATION_DOCUMENTS)
        ]
        return DataLoader(chunks, batch_size=None, collate_fn=list)  # type: ignore[arg-type]
