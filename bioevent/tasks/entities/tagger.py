"""The entity tagger: raw documents in, documents with entities out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from bioevent.annotation.document import Document, Mention, Span
from bioevent.tasks.entities import coupling
from bioevent.tasks.entities.coupling import Coupling
from bioevent.tasks.entities.network import SpanNetwork
from bioevent.tasks.entities.spans import NamedSentence, Run
from bioevent.tasks.entities.targets import SpanBatch, SpanExample, TaggerVocabulary
from bioevent.text.sentence import batches_by_length
from bioevent.text.tokens import split_sentences
from bioevent.text.vectors import WordVectors

# Chosen on a held-out fifth of GE11 train.
THRESHOLD = 0.45
NO_COUPLING = Coupling(np.zeros(0, np.uint64), np.zeros((1, coupling.SIZE), np.float16))


class Candidate(NamedTuple):
    run: Run
    type: str
    confidence: float


@dataclass(eq=False)
class Tagger:
    network: SpanNetwork
    vocabulary: TaggerVocabulary
    vectors: WordVectors
    coupling: Coupling
    size: int

    @classmethod
    def untrained(
        cls, vocabulary: TaggerVocabulary, vectors: WordVectors, coupling: Coupling, size: int
    ) -> "Tagger":
        network = SpanNetwork(vocabulary, vectors.size, size, is_coupled=bool(len(coupling.keys)))
        return cls(network, vocabulary, vectors, coupling, size)

    def to_dict(self) -> dict[str, Any]:
        """All but the weights and the word vectors."""
        return {
            "size": self.size,
            "vocabulary": asdict(self.vocabulary),
            "names": torch.from_numpy(self.coupling.keys.view(np.int64)),
            "coupling": torch.from_numpy(self.coupling.values),
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], vectors: WordVectors) -> "Tagger":
        coupling = Coupling(saved["names"].numpy().view(np.uint64), saved["coupling"].numpy())
        return cls.untrained(TaggerVocabulary(**saved["vocabulary"]), vectors, coupling, saved["size"])

    @property
    def types(self) -> list[str]:
        return self.vocabulary.types[1:]

    def example(self, named: NamedSentence) -> SpanExample:
        return SpanExample.of(named, self.vocabulary, self.vectors, self.coupling)

    @torch.inference_mode()
    def find(self, documents: Sequence[Document]) -> list[Document]:
        """The documents with the entities that it finds, in place of all their annotations."""
        split = [split_sentences(Document(document.id, document.text)) for document in documents]
        examples = [
            self.example(NamedSentence(sentence, {})) for sentences in split for sentence in sentences
        ]
        by_sentence: dict[int, list[Candidate]] = {}
        for indices in batches_by_length([len(example) for example in examples]):
            batch = SpanBatch.of([examples[i] for i in indices], self.coupling.values)
            batch = batch.to(self.network.labels.weight.device)
            by_sentence |= zip(indices, self.decode(self.network(batch), batch), strict=True)

        found, in_order = [], (by_sentence[i] for i in range(len(examples)))
        for document, sentences in zip(documents, split, strict=True):
            mentions: list[Mention] = []
            for sentence in sentences:
                for run, name, confidence in next(in_order):
                    span = Span(sentence.spans[run.first].start, sentence.spans[run.last].end)
                    mentions.append(
                        Mention(f"T{len(mentions) + 1}", name, (span,), round(confidence, 3), given=True)
                    )
            found.append(replace(document, annotations=tuple(mentions), raw=False))
        return found

    def decode(self, logits: Tensor, batch: SpanBatch) -> list[list[Candidate]]:
        """For each sentence, the runs that are likely to be entities, each with its likeliest type."""
        types = logits.softmax(dim=1)[:, 1:]
        columns = batch.first, batch.last, types.argmax(dim=1), types.sum(dim=1)
        likely = (column[columns[-1] > THRESHOLD].tolist() for column in columns)
        candidates: list[list[Candidate]] = [[] for _ in batch.grid.first_tokens]
        for first, last, label, confidence in zip(*likely, strict=True):
            sentence = batch.grid.sentences[first]
            start = int(batch.grid.first_tokens[sentence])
            candidates[sentence].append(
                Candidate(Run(first - start, last - start), self.types[label], confidence)
            )
        return list(map(self._without_clashes, candidates))

    def _without_clashes(self, candidates: list[Candidate]) -> list[Candidate]:
        """The most confident win. They come back in the order of the text."""

        def clash(a: Run, b: Run) -> bool:
            return a.overlaps(b) and not (self.vocabulary.nests and (a.holds(b) or b.holds(a)))

        kept: list[Candidate] = []
        for candidate in sorted(candidates, key=lambda candidate: -candidate.confidence):
            if not any(clash(candidate.run, other.run) for other in kept):
                kept.append(candidate)
        return sorted(kept)
