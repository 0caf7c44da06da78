"""Parsed training sentences, and the batches that Lightning draws from them."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any

import torch
from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader, Dataset, Sampler

from bioevent.annotation.document import Document
from bioevent.annotation.schema import Schema
from bioevent.layers.transformer import Transformer
from bioevent.model.batch import Batch, Tensors, batches_by_length
from bioevent.model.examples import Example
from bioevent.model.extractor import may_hold_events
from bioevent.model.model import Model
from bioevent.progress import progress_bar
from bioevent.tasks.events.encoding import encode, own_labels_only
from bioevent.tasks.events.graph import Graph
from bioevent.tasks.relations.passages import (
    Passage,
    encode_passages,
    learn_habits,
    learn_reach,
    split_passages,
)
from bioevent.text.parser import Parser
from bioevent.text.sentence import Sentence

VALIDATION_DOCUMENTS = 100
FROZEN_BATCH_TOKENS = 2000


@dataclass
class LabelledCorpus:
    """One corpus, parsed, with its gold: sentences that could hold events, and passages for relations."""

    schema: Schema
    sentences: list[tuple[Sentence, Graph]]
    passages: list[Passage]

    @classmethod
    def of(cls, documents: Sequence[Document], parser: Parser) -> "LabelledCorpus":
        schema = Schema.learn(documents)
        parsed = parse_documents(documents, schema, parser)
        schema = replace(schema, reach=learn_reach(documents, parsed))
        labelled, passages = [], []
        for document, sentences in zip(documents, parsed, strict=True):
            if schema.event_types:
                graphs = zip(sentences, encode(document, sentences, schema), strict=True)
                labelled += [pair for pair in graphs if may_hold_events(pair[0], schema)]
            if schema.has_links:
                passages.append(split_passages(document, sentences, schema))
                encode_passages(document, passages[-1])
        learn_habits(passages)
        return cls(schema, labelled, [passage for own in passages for passage in own])

    def with_own_labels_only(self, event_types: Sequence[str]) -> "LabelledCorpus":
        sentences = [
            (sentence, own_labels_only(graph, event_types, self.schema)) for sentence, graph in self.sentences
        ]
        return replace(self, sentences=sentences, passages=[])


def parse_documents(documents: Sequence[Document], schema: Schema, parser: Parser) -> list[list[Sentence]]:
    split = [parser.split(document) for document in documents]
    return parser.parse_some(split, lambda sentence: may_hold_events(sentence, schema), progress=True)


def make_examples(
    corpora: Mapping[str, LabelledCorpus], model: Model, extra_weight: float = 1.0
) -> list[Example]:
    examples = []
    for index, corpus in enumerate(corpora.values()):
        own = [model.featurizer.labelled_example(*pair, corpus.schema, index) for pair in corpus.sentences]
        own += [
            model.featurizer.passage_example(passage, corpus.schema, index) for passage in corpus.passages
        ]
        examples += [replace(example, weight=extra_weight) for example in own] if index else own
    return examples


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
class _Batches(Dataset[Tensors]):
    examples: Sequence[Sized]
    collate: Callable[[Any], Tensors]

    def __getitem__(self, indices: list[int]) -> Tensors:
        return self.collate([self.examples[index] for index in indices])


class TrainingData(LightningDataModule):
    """Training batches are sentences. Validation batches are whole documents, as the scorer needs."""

    def __init__(
        self,
        examples: Sequence[Sized],
        collate: Callable[[Any], Tensors],
        devel: Sequence[Document],
        batch_tokens: int,
        seed: int,
    ) -> None:
        super().__init__()
        self.examples, self.collate, self.devel = examples, collate, devel
        self.batch_tokens, self.seed = batch_tokens, seed

    def batches(self, rank: int, processes: int) -> LengthBatches:
        return LengthBatches(
            [len(example) for example in self.examples], self.batch_tokens, self.seed, rank, processes
        )

    def train_dataloader(self) -> DataLoader[Tensors]:
        assert self.trainer
        batches = self.batches(self.trainer.global_rank, self.trainer.world_size)
        # On resuming, Lightning starts the loader before it tells the sampler the epoch.
        batches.set_epoch(self.trainer.current_epoch)
        return DataLoader(
            _Batches(self.examples, self.collate),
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
