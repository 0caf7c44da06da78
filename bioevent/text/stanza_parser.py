"""Stanza's tagger and dependency parser, run on our own tokens and only when the cache cannot answer."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from bioevent.errors import BioeventError
from bioevent.storage import cache_folder
from bioevent.text.parse_cache import ParseCache, Words
from bioevent.text.sentence import Sentence, Tree, batches_by_length
from bioevent.text.spanning_tree import install_short_cut

PROCESSORS = ("tokenize", "pos", "lemma", "depparse")
# What the parser sees in place of a name such as "NF-kappa B p65", which it would take apart.
PLAIN_NAME = "Pax6"
# Stanza pads the characters of every word in a batch to the longest, be that a gene's whole sequence.
MAX_WORD_CHARACTERS = 50
BATCH_WORDS, TYPICAL_WORDS = 2000, 30


class StanzaParser:
    def __init__(self, package: str, device: str = "cpu", cache: bool = False) -> None:
        self.package, self.device, self.cache = package, device, cache

    @cached_property
    def name(self) -> str:
        """The package and its models' checksums: one package name has stood for different label sets."""
        index = self._folder / "resources.json"
        if not index.exists():
            _ = self._pipeline
        resources = json.loads(index.read_text(encoding="utf-8"))["en"]
        models = resources.get("packages", {}).get(self.package, {})
        try:
            sums = [
                resources[step][models.get(step, self.package)]["md5"][:8] for step in ("pos", "depparse")
            ]
        except KeyError:
            packages = sorted(
                name for name, steps in resources.get("packages", {}).items() if "depparse" in steps
            )
            raise BioeventError(
                f"Stanza has no English parser '{self.package}'; "
                f"set parser.package to one of: {', '.join(packages)}"
            ) from None
        return f"stanza/{self.package}/{'-'.join(sums)}"

    def parse(self, sentences: Sequence[Sentence], progress: bool) -> list[Sentence]:
        shown = [_as_shown(sentence) for sentence in sentences]
        distinct = sorted(dict.fromkeys(shown), key=len)  # Sentences of like length waste no padding.
        results = (
            ParseCache(self.name).fetch(distinct, self._run, progress) if self.cache else self._run(distinct)
        )
        parses = dict(zip(distinct, results, strict=True))
        return [
            replace(sentence, tags=tuple(tags), tree=Tree(tuple(heads), tuple(labels)))
            for sentence, (tags, heads, labels) in zip(sentences, map(parses.__getitem__, shown), strict=True)
        ]

    def _run(self, sentences: Sequence[Words]) -> list[Any]:
        """The tags, heads and labels of each sentence. They must come shortest first."""
        import stanza

        # A batch's memory goes with its pairs of words, so a long sentence counts for more than its length.
        sizes = [max(len(words), len(words) ** 2 // TYPICAL_WORDS) for words in sentences]
        results = []
        for indices in batches_by_length(sizes, BATCH_WORDS if self.device == "cpu" else sum(sizes)):
            batch = [[{"id": i, "text": word} for i, word in enumerate(sentences[j], 1)] for j in indices]
            for sentence in self._pipeline(stanza.Document(batch), processors="pos,lemma,depparse").sentences:
                # Stanza counts heads from 1 and gives the root 0, so subtracting 1 also yields our ROOT.
                rows = ((word.xpos or word.upos, word.head - 1, word.deprel) for word in sentence.words)
                results.append(list(zip(*rows, strict=True)))
        return results

    @cached_property
    def _folder(self) -> Path:
        if folder := os.environ.get("STANZA_RESOURCES_DIR"):
            return Path(folder)
        from stanza.resources.common import DEFAULT_MODEL_DIR

        return Path(DEFAULT_MODEL_DIR)

    @cached_property
    def _pipeline(self) -> Any:
        import stanza

        install_short_cut()
        try:
            with FileLock(cache_folder("parses") / "download.lock"):
                return stanza.Pipeline(
                    "en",
                    dir=str(self._folder),
                    package=self.package,
                    processors=",".join(PROCESSORS),
                    tokenize_pretokenized=True,
                    download_method="reuse_resources",
                    device=self.device,
                    logging_level="ERROR",
                )
        except Exception as error:  # Stanza passes on whatever its HTTP clients and torch raise.
            raise BioeventError(
                f"cannot load or download Stanza's '{self.package}' models into {self._folder} "
                f"({type(error).__name__}); check the network, or run stanza.download('en', "
                f"package='{self.package}') elsewhere and point STANZA_RESOURCES_DIR at a copy"
            ) from error


def _as_shown(sentence: Sentence) -> Words:
    """An entity appears as its last word if that is an ordinary one ("tumor cells"), else as a plain name."""
    words = list(sentence.words)
    for token, _ in sentence.entities:
        last = sentence.words[token].split()[-1]
        is_ordinary = len(last) > 3 and last.isalpha() and last.islower()
        words[token] = (
            last if is_ordinary or last in (".", "!", "?") else PLAIN_NAME
        )  # A paragraph is at its stop.
    return tuple(word[:MAX_WORD_CHARACTERS] for word in words)
