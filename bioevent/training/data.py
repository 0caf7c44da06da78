"""Parsed training sentences, and the batches that Lightning draws from them."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import torch
from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader, Dataset, Sampler

from bioevent.annotation.document import Document
from bioevent.annotation.schema import Schema
from bioevent.extraction.extractor import may_hold_events
from bioevent.extraction.model import Model
from bioevent.graph.encoding import encode, own_labels_only
from bioevent.graph.graph import Graph
from bioevent.model.batch import Batch, batches_by_length
from bioevent.model.examples import Example
from bioevent.model.transformer import Transformer
from bioevent.progress import progress_bar
from bioevent.syntax.parser import Parser
from bioevent.syntax.sentence import Sentence

VALIDATION_DOCUMENTS = 100
FROZEN_BATCH_TOKENS = 2000


@dataclass
class LabelledCorpus:
    """The sentences of one corpus that could hold events, parsed, with their gold graphs."""

    schema: Schema
    sentences: list[tuple[Sentence, Graph]]

    @classmethod
    def of(cls, documents: Sequence[Document], parser: Parser) -> "LabelledCorpus":
        schema = Schema.learn(documents)
        labelled = [
            (sentence, graph)
            for document, sentences in zip(documents, parse_documents(documents, schema, parser), strict=True)
            for sentence, graph in zip(sentences, encode(document, sentences, schema), strict=True)
            if may_hold_events(sentence, schema)
        ]
        return cls(schema, labelled)

    def with_own_labels_only(self, event_types: Sequence[str]) -> "LabelledCorpus":
        sentences = [
            (sentence, own_labels_only(graph, event_types, self.schema)) for sentence, graph in self.sentences
        ]
        return replace(self, sentences=sentences)


def parse_documents(documents: Sequence[Document], schema: Schema, parser: Parser) -> list[list[Sentence]]:
    """Every sentence of every document, with a tree for each that could hold events."""
    split = [parser.split(document) for document in documents]
    parsed = iter(
        parser.parse([s for own in split for s in own if may_hold_events(s, schema)], progress=True)
    )
    return [[next(parsed) if may_hold_events(s, schema) else s for s in own] for own in split]


def make_examples(corpora: Mapping[str, LabelledCorpus], model: Model) -> list[Example]:
    return [
        model.featurizer.labelled_example(sentence, graph, corpus.schema, index)
        for index, corpus in enumerate(corpora.values())
        for sentence, graph in corpus.sentences
    ]


@torch.no_grad()
def add_frozen_states(examples: Sequence[Example], transformer: Transformer, device: str) -> None:
    """A frozen transformer gives the same states in every epoch, so it need run only once."""
    transformer.to(device).eval()
    lengths = [len(example) for example in examples]
    batches = list(batches_by_length(range(len(examples)), lengths, FROZEN_BATCH_TOKENS))
    for indices in progress_bar("Transformer", "batches", batches):
        tokens = Batch.of([examples[i] for i in indices]).to(torch.device(device)).tokens
        states = (
            transformer(tokens.pieces, len(tokens.words)).half().cpu().split([lengths[i] for i in indices])
        )
        for index, own in zip(indices, states, strict=True):
            examples[index].contextual = own.numpy()


class LengthBatches(Sampler[list[int]]):
    """One process's share of an epoch's batches, which depend on the seed and the epoch alone."""

    def __init__(
        self, lengths: Sequence[int], max_tokens: int, seed: int, rank: int = 0, processes: int = 1
    ) -> None:
        self.lengths, self.max_tokens, self.seed = lengths, max_tokens, seed
        self.rank, self.processes = rank, processes
        self.epoch = 0
        total = sum(1 for _ in batches_by_length(range(len(lengths)), lengths, max_tokens))
        self.steps = -(-total // processes)

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return self.steps

    def __iter__(self) -> Iterator[list[int]]:
        chance = random.Random(f"{self.seed} {self.epoch}")
        order = chance.sample(range(len(self.lengths)), len(self.lengths))
        batches = list(batches_by_length(order, self.lengths, self.max_tokens))
        chance.shuffle(batches)
        # Processes must take equally many steps, so the last may repeat one of the first batches.
        for step in range(self.steps):
            yield batches[(step * self.processes + self.rank) % len(batches)]


@dataclass
class _Batches(Dataset[Batch]):
    examples: Sequence[Example]

    def __getitem__(self, indices: list[int]) -> Batch:
        return Batch.of([self.examples[index] for index in indices])


class EventData(LightningDataModule):
    """Training batches are sentences. Validation batches are whole documents, as the scorer needs."""

    def __init__(
        self, examples: Sequence[Example], devel: Sequence[Document], batch_tokens: int, seed: int
    ) -> None:
        super().__init__()
        self.examples, self.devel, self.batch_tokens, self.seed = examples, devel, batch_tokens, seed

    def batches(self, rank: int, processes: int) -> LengthBatches:
        return LengthBatches(
            [len(example) for example in self.examples], self.batch_tokens, self.seed, rank, processes
        )

    def train_dataloader(self) -> DataLoader[Batch]:
        assert self.trainer
        batches = self.batches(self.trainer.global_rank, self.trainer.world_size)
        # On resuming, Lightning starts the loader before it tells the sampler the epoch.
        batches.set_epoch(self.trainer.current_epoch)
        return DataLoader(
            _Batches(self.examples),
            sampler=batches,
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
