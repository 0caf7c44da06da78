"""A parsed sentence as arrays of numbers, and the vocabulary that numbers its strings."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache

import numpy as np

from bioevent.annotation.schema import WORD, Schema
from bioevent.layers.tensors import table
from bioevent.layers.transformer import Transformer
from bioevent.text.sentence import Sentence
from bioevent.text.vectors import WordVectors

# Index 0 of most lists: an unknown input, or no label.
NONE = ""
SPELLING_FEATURES = 4
# A rarer word or spelling feature gets no embedding of its own.
MIN_USES = 3
MAX_KNOWN_WORDS = 50_000


@dataclass
class StringLists:
    """A dataclass whose fields are lists of strings, which number the rows of a network's layers."""

    def index(self, field: str, strings: Iterable[str]) -> list[int]:
        """The place of each string in that list, or 0 if it is not there."""
        places = self._places[field]
        return [places.get(string, 0) for string in strings]

    def index_features(
        self, field: str, words: Iterable[str], features: Callable[[str], Iterable[str]]
    ) -> np.ndarray:
        """[words, features] the places of each word's features. Words recur, so their rows are remembered."""
        known = self._known_words.setdefault(field, {})
        if len(known) > MAX_KNOWN_WORDS:
            known.clear()
        return np.array([known.get(w) or known.setdefault(w, self.index(field, features(w))) for w in words])

    @cached_property
    def _known_words(self) -> dict[str, dict[str, list[int]]]:
        return {}

    @cached_property
    def _places(self) -> dict[str, dict[str, int]]:
        lists = {field: value for field, value in asdict(self).items() if isinstance(value, list)}
        return {field: {string: i for i, string in enumerate(value)} for field, value in lists.items()}


@dataclass
class Vocabulary(StringLists):
    """What the shared layers read. `node_types` are the types of entities and of triggers."""

    corpora: list[str]
    words: list[str]
    spellings: list[str]
    tags: list[str]
    dependencies: list[str]
    node_types: list[str]

    @classmethod
    def learn(cls, schemas: Mapping[str, Schema], sentences: Sequence[Sentence]) -> "Vocabulary":
        """`schemas` has an entry for each training corpus, the target first."""
        words = [word for sentence in sentences for word in without_names(sentence)]
        node_types = [WORD]
        for schema in schemas.values():
            node_types += [*schema.given_types, *schema.found_types, *schema.event_types]
        return cls(
            corpora=list(schemas),
            words=frequent(map(str.lower, words)),
            spellings=frequent(feature for word in words for feature in spelling(word)),
            tags=listed(tag for sentence in sentences for tag in tags_and_types(sentence)),
            dependencies=listed(label for s in sentences if s.tree for label in s.tree.labels),
            node_types=listed(node_types),
        )

    def number(self, nodes: Sequence[tuple[int, str, *tuple[object, ...]]]) -> np.ndarray:
        """Nodes that start with a token and a type, as an array [nodes, 2]."""
        types = self.index("node_types", (node[1] for node in nodes))
        return table(zip((node[0] for node in nodes), types, strict=True), 2)


@dataclass
class SentenceInput:
    vectors: np.ndarray  # [tokens, vector size]
    features: np.ndarray  # [tokens, 3 + spelling features] word, tag, whether an entity, spelling
    tree: np.ndarray  # [tokens, 4] head, dependency label, depth, height
    windows: list[np.ndarray] | None  # a transformer's word pieces
    transformer_states: np.ndarray | None = None  # [tokens, transformer size] kept if it is frozen
    corpus: int = 0  # its place in `Vocabulary.corpora`

    def __len__(self) -> int:
        return len(self.features)

    @property
    def width(self) -> int:
        """Its room in a batch: its tokens, or its word pieces if a transformer must still read them."""
        return sum(map(len, self.windows)) if self.windows and self.transformer_states is None else len(self)

    @classmethod
    def of(
        cls, sentence: Sentence, vocabulary: Vocabulary, vectors: WordVectors, transformer: Transformer | None
    ) -> "SentenceInput":
        words, tree = without_names(sentence), sentence.tree
        assert tree
        features = [
            vocabulary.index("words", map(str.lower, words)),
            vocabulary.index("tags", tags_and_types(sentence)),
            [not word for word in words],
            *vocabulary.index_features("spellings", words, spelling).T,
        ]
        dependencies = vocabulary.index("dependencies", tree.labels)
        return cls(
            vectors.lookup(sentence.words),
            np.array(features, np.int64).T,
            np.array([tree.heads, dependencies, tree.depths, tree.heights], np.int64).T,
            transformer.windows(sentence.words) if transformer else None,
        )


def without_names(sentence: Sentence) -> list[str]:
    """The words, with entities blanked: learning their names would not carry over to other papers."""
    words = list(sentence.words)
    for token, mention in sentence.entities:
        if mention.given:
            words[token] = NONE
    return words


def tags_and_types(sentence: Sentence) -> list[str]:
    """The part of speech of each token, or for an entity its type (the outermost, if it nests others)."""
    tags = list(sentence.tags or ())
    for token, mention in reversed(sentence.entities):
        tags[token] = f"<{mention.type}>"
    return tags


@lru_cache(maxsize=20_000)
def spelling(word: str) -> tuple[str, ...]:
    """Two prefixes, a suffix and the pattern of capitals and digits."""
    if not word:
        return (NONE,) * SPELLING_FEATURES
    shape = re.sub(r"\d+", "0", re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", word)))
    lower = word.lower()
    return f"3 {lower[:3]}", f"6 {lower[:6]}", f"-3 {lower[-3:]}", f"shape {shape[:5]}"


def listed(strings: Iterable[str]) -> list[str]:
    """`NONE`, and then the distinct strings in order."""
    return [NONE, *sorted(set(strings) - {NONE})]


def frequent(strings: Iterable[str], min_uses: int = MIN_USES) -> list[str]:
    """As `listed`, without the rare ones."""
    return listed(string for string, uses in Counter(strings).items() if uses >= min_uses)
