"""The checkpoint's own parser: sentences in, tags and trees out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import torch

from bioevent.tasks.syntax.decoding import best_tree
from bioevent.tasks.syntax.network import ParserLogits, ParserNetwork
from bioevent.tasks.syntax.targets import ParserBatch, ParserExample, ParserVocabulary
from bioevent.text.sentence import ROOT, Sentence, Tree, batches_by_length
from bioevent.text.vectors import WordVectors


@dataclass(eq=False)
class LearntParser:
    """`name` is that of the parser that taught it, whose labels it uses."""

    network: ParserNetwork
    vocabulary: ParserVocabulary
    vectors: WordVectors
    size: int
    name: str

    @classmethod
    def untrained(
        cls, vocabulary: ParserVocabulary, vectors: WordVectors, size: int, name: str, dropout: float = 0.0
    ) -> "LearntParser":
        return cls(ParserNetwork(vocabulary, vectors.size, size, dropout), vocabulary, vectors, size, name)

    def to_dict(self) -> dict[str, Any]:
        """All but the weights and the word vectors."""
        return {"size": self.size, "name": self.name, "vocabulary": asdict(self.vocabulary)}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], vectors: WordVectors) -> "LearntParser":
        return cls.untrained(ParserVocabulary(**saved["vocabulary"]), vectors, saved["size"], saved["name"])

    def example(self, sentence: Sentence) -> ParserExample:
        return ParserExample.of(sentence, self.vocabulary, self.vectors)

    @torch.inference_mode()
    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        parsed = list(sentences)
        for indices in batches_by_length([len(sentence) for sentence in sentences]):
            batch = ParserBatch.of([self.example(sentences[i]) for i in indices]).to(
                self.network.tags.weight.device
            )
            for index, (tags, tree) in zip(indices, self.decode(self.network(batch), batch), strict=True):
                parsed[index] = replace(sentences[index], tags=tags, tree=tree)
        return parsed

    def decode(self, logits: ParserLogits, batch: ParserBatch) -> list[tuple[tuple[str, ...], Tree]]:
        """The tags and the tree of each sentence."""
        starts = batch.grid.first_tokens[1:]
        scores = np.split(logits.heads.log_softmax(dim=1).cpu().numpy(), starts)
        heads = [best_tree(sentence[:, : len(sentence)]) for sentence in scores]
        label_logits = self.network.label_logits(logits.arc_states, np.concatenate(heads), batch.grid)
        tags, labels = (
            # Index 0 is the empty string, which is never an answer.
            np.split(np.array(names[1:], object)[part[:, 1:].argmax(dim=1).cpu().numpy()], starts)
            for part, names in (
                (logits.tags, self.vocabulary.tags),
                (label_logits, self.vocabulary.dependencies),
            )
        )
        heads = [np.where(sentence == np.arange(len(sentence)), ROOT, sentence) for sentence in heads]
        return [
            (tuple(sentence_tags), Tree(tuple(sentence_heads.tolist()), tuple(sentence_labels)))
            for sentence_tags, sentence_heads, sentence_labels in zip(tags, heads, labels, strict=True)
        ]
