"""Stanza's tagger and dependency parser, run on our own tokens. It teaches a checkpoint's own parser."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from bioevent.errors import BioeventError
from bioevent.text.parse_cache import ParseCache, Words
from bioevent.text.sentence import Sentence, Tree, batches_by_length
from bioevent.text.spanning_tree import install_short_cut
from bioevent.workers import Workers

DEFAULT_PACKAGE = "craft"
PROCESSORS = ("tokenize", "pos", "lemma", "depparse")
# What the parser sees in place of a name such as "NF-kappa B p65", which it would take apart.
PLAIN_NAME = "Pax6"
# Stanza pads the characters of every word in a batch to the longest, be that a gene's whole sequence.
MAX_WORD_CHARACTERS = 50
BATCH_WORDS, TYPICAL_WORDS = 2000, 30


class StanzaParser:
    """`cache` keeps the parses on disk, which suits a corpus but not literature. `workers` fill it."""

    def __init__(
        self,
        package: str = DEFAULT_PACKAGE,
        device: str = "cpu",
        cache: bool = False,
        workers: Workers | None = None,
    ) -> None:
        self.package, self.device, self.cache, self.workers = package, device, cache, workers

    @cached_property
    def name(self) -> str:
        """The package and its models' checksums: one package name has stood for different label sets."""
        index = _folder() / "resources.json"
        if not index.exists():
            _pipeline(self.package, self.device)  # It downloads the list and the models.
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
                f"set parser.package to one of: {', '.join(packages)}; or if {index} is stale, delete it"
            ) from None
        return f"stanza/{self.package}/{'-'.join(sums)}"

    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        shown = [with_plain_names(sentence) for sentence in sentences]
        distinct = sorted(dict.fromkeys(shown), key=len)  # Sentences of like length waste no padding.
        run = partial(_run, self.package, self.device)
        results = ParseCache(self.name).fetch(distinct, run, self.workers) if self.cache else run(distinct)
        parses = dict(zip(distinct, results, strict=True))
        return [
            replace(sentence, tags=tuple(tags), tree=Tree(tuple(heads), tuple(labels)))
            for sentence, (tags, heads, labels) in zip(sentences, map(parses.__getitem__, shown), strict=True)
        ]


def package_of(parser_name: str | None) -> str:
    """The Stanza package that a parser's name stands for, if any."""
    return parser_name.split("/")[1] if parser_name and parser_name.startswith("stanza/") else DEFAULT_PACKAGE


def _run(package: str, device: str, sentences: Sequence[Words]) -> list[Any]:
    """The tags, heads and labels of each sentence. They must come shortest first."""
    import stanza

    pipeline = _pipeline(package, device)
    # A batch's memory goes with its pairs of words, so a long sentence counts for more than its length.
    sizes = [max(len(words), len(words) ** 2 // TYPICAL_WORDS) for words in sentences]
    results = []
    for indices in batches_by_length(sizes, BATCH_WORDS if device == "cpu" else sum(sizes)):
        batch = [[{"id": i, "text": word} for i, word in enumerate(sentences[j], 1)] for j in indices]
        for sentence in pipeline(stanza.Document(batch), processors="pos,lemma,depparse").sentences:
            # Stanza counts heads from 1 and gives the root 0, so subtracting 1 also yields our ROOT.
            rows = ((word.xpos or word.upos, word.head - 1, word.deprel) for word in sentence.words)
            results.append(list(zip(*rows, strict=True)))
    return results


def _folder() -> Path:
    if folder := os.environ.get("STANZA_RESOURCES_DIR"):
        return Path(folder)
    from stanza.resources.common import DEFAULT_MODEL_DIR

    return Path(DEFAULT_MODEL_DIR)


@lru_cache(maxsize=1)
def _pipeline(package: str, device: str) -> Any:
    """Several processes may call this at once: Stanza moves each file into place only when it is whole."""
    import stanza

    install_short_cut()
    try:
        return stanza.Pipeline(
            "en",
            dir=str(_folder()),
            package=package,
            processors=",".join(PROCESSORS),
            tokenize_pretokenized=True,
            download_method="reuse_resources",
            device=device,
            logging_level="ERROR",
        )
    except Exception as error:  # Stanza passes on whatever its HTTP clients and torch raise.
        index = _folder() / "resources.json"
        remedy = (
            f"check the network, or run stanza.download('en', package='{package}') elsewhere and point "
            "STANZA_RESOURCES_DIR at a copy"
        )
        if index.exists() and isinstance(error, ValueError | KeyError | RuntimeError):
            # The files that this Stanza downloads, or can load, are not those that the list names.
            remedy = f"{index} may be stale since Stanza was upgraded, so delete it and try again"
        raise BioeventError(
            f"cannot load or download Stanza's '{package}' models into {_folder()} "
            f"({type(error).__name__}); {remedy}"
        ) from error


def with_plain_names(sentence: Sentence) -> Words:
    """An entity appears as its last word if that is an ordinary one ("tumor cells"), else as a plain name."""
    words = list(sentence.words)
    for token, _ in sentence.entities:
        last = sentence.words[token].split()[-1]
        is_ordinary = len(last) > 3 and last.isalpha() and last.islower()
        is_stop = last in (".", "!", "?")  # A paragraph stands at its last token.
        words[token] = last if is_ordinary or is_stop else PLAIN_NAME
    return tuple(word[:MAX_WORD_CHARACTERS] for word in words)
