"""Skip-gram vectors, trained with gensim."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock
from tqdm import tqdm

from bioevent.errors import BioeventError, InputError
from bioevent.formats.inputs import iter_texts
from bioevent.progress import progress_bar
from bioevent.settings import Word2VecSettings
from bioevent.storage import cache_folder, replacing
from bioevent.text.tokens import split_words
from bioevent.text.vectors import WordVectors, is_binary

log = logging.getLogger(__name__)

# gensim silently ignores the rest of a longer sentence.
MAX_SENTENCE_WORDS = 10_000


class TextFiles:
    """The lines of any input, as words, read on each pass. `skipped` counts its bad records."""

    def __init__(self, path: Path) -> None:
        self.path, self.skipped, self._reported = path, 0, False

    def __iter__(self) -> Iterator[list[str]]:
        for line in iter_texts(self.path, self._skip):
            words = iter(split_words(line))
            while piece := list(islice(words, MAX_SENTENCE_WORDS)):
                yield piece
        self._reported = True

    def _skip(self, error: InputError) -> None:
        if not self._reported:
            self.skipped += 1
            log.warning("skipped %s", error.problems[0])


def train_word2vec(sentences: Iterable[list[str]], settings: Word2VecSettings, seed: int) -> Any:
    """Returns gensim's `KeyedVectors`. `sentences` is read once for the vocabulary and once an epoch."""
    from gensim.models import Word2Vec

    model = Word2Vec(
        sg=1,
        vector_size=settings.size,
        window=settings.window,
        min_count=settings.min_count,
        workers=settings.workers,
        seed=seed,
    )
    model.build_vocab(progress_bar("Counting words", "lines", sentences))
    if not len(model.wv):
        raise BioeventError(
            f"no word occurs {settings.min_count} times; give more text, or lower word2vec.min_count"
        )
    with progress_bar("word2vec", "lines", total=model.corpus_count * settings.epochs) as bar:
        model.train(_Counted(sentences, bar), total_words=model.corpus_total_words, epochs=settings.epochs)
    return model.wv


def save_word2vec(vectors: Any, path: Path) -> None:
    with replacing(path) as partial:
        vectors.save_word2vec_format(str(partial), binary=is_binary(path))


def vectors_from_texts(texts: Sequence[str], settings: Word2VecSettings) -> WordVectors:
    """Vectors for a run that was given none. They are cached, and the same for every seed."""
    sentences = [words for text in texts for line in text.split("\n") if (words := split_words(line))]
    key = hashlib.sha256(json.dumps([asdict(settings), sentences]).encode()).hexdigest()[:32]
    path = cache_folder("vectors") / f"{key}.bin"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            log.info("Training word vectors on the training text (vectors=FILE gives better ones)")
            save_word2vec(train_word2vec(sentences, settings, seed=0), path)
    return WordVectors.read(path)


class _Counted:
    """Moves a progress bar on every pass; gensim refuses a generator, which would serve only one."""

    def __init__(self, sentences: Iterable[list[str]], bar: tqdm) -> None:
        self.sentences, self.bar = sentences, bar

    def __iter__(self) -> Iterator[list[str]]:
        for sentence in self.sentences:
            self.bar.update()
            yield sentence
