"""What the relation detector is told of each mention and pair, beside the states of the shared layers.

A small corpus cannot teach the Tree-LSTM to work out tense, or to find the nearest time. `with_syntax`
spells these out. A large corpus learns as much from pooling the words around a pair, which is quicker.
"""

from bioevent.tasks.relations.passages import Passage
from bioevent.text.english import AUXILIARIES
from bioevent.text.sentence import ROOT, Sentence

# At most so many. A missing or unknown feature has index 0, which adds nothing.
MENTION_FEATURES, PAIR_FEATURES = 10, 6
POSITION_BUCKETS = 5
AUXILIARY_REACH_TOKENS = 6
NEIGHBOUR_REACH_TOKENS = 25
SHORT_PATH_STEPS = 3

Features = tuple[str, ...]


def describe(passage: Passage, with_syntax: bool) -> tuple[list[Features], list[Features]]:
    """The features of each mention, and those of each pair."""
    mentions = [_wording_and_place(passage, i) for i in range(len(passage.lists))]
    pairs = [_distance(passage, a, b) for a, b in passage.pairs]
    if not with_syntax:
        return mentions, pairs
    sentence = passage.sentence
    tenses = [_tense(sentence, token) for token, _ in sentence.entities]
    return (
        [
            (*features, f"tense {tenses[i]}", *_surroundings(sentence, i))
            for i, features in enumerate(mentions)
        ],
        [
            (*features, f"tenses {tenses[a]}, {tenses[b]}", *_route(passage, a, b))
            for features, (a, b) in zip(pairs, passage.pairs, strict=True)
        ],
    )


def _wording_and_place(passage: Passage, i: int) -> Features:
    """The shared layers see an entity's type in place of these."""
    sentence, lists = passage.sentence, passage.lists
    assert sentence.tags
    token, _ = sentence.entities[i]
    word = _last_word(sentence, token)
    follows, leads = (0 <= j < len(lists) and lists[j] == lists[i] for j in (i - 1, i + 1))
    return (
        f"word {word}",
        f"suffix {word[-3:]}",
        f"tag {sentence.tags[token]}",
        f"position {int(passage.positions[i] * POSITION_BUCKETS)}",
        f"in a list {follows} {leads}",
    )


def _distance(passage: Passage, a: int, b: int) -> Features:
    """In sentences and lists, whether `a` ends its list, and whether the two share a name."""
    apart, lists, names = f"{passage.sentences_back[a]} apart", passage.lists, passage.names
    ends_list = a + 1 < len(lists) and lists[a + 1] != lists[a]
    return (
        apart,
        f"{apart}, {min(lists[b] - lists[a], 3)} lists on, {ends_list}",
        f"same name {names[a] == names[b]}" if names else "",
    )


def _tense(sentence: Sentence, token: int) -> str:
    """A word's auxiliaries and its tag: "has been VBN"."""
    assert sentence.tree and sentence.tags
    before = range(max(token - AUXILIARY_REACH_TOKENS, 0), token)
    dependants = (sentence.words[i].lower() for i in before if sentence.tree.heads[i] == token)
    return " ".join([*filter(AUXILIARIES.__contains__, dependants), sentence.tags[token]])


def _surroundings(sentence: Sentence, i: int) -> Features:
    """A mention's head, the verb above it, and the nearest mention of another type, such as a time."""
    tree, tags, (token, mention) = sentence.tree, sentence.tags, sentence.entities[i]
    assert tree and tags
    verb = tree.heads[token]
    while verb != ROOT and not tags[verb].startswith("V"):
        verb = tree.heads[verb]
    neighbours = (
        (sum(map(len, tree.path(token, at))), abs(at - token), at)
        for at, other in sentence.entities[max(i - NEIGHBOUR_REACH_TOKENS, 0) : i + NEIGHBOUR_REACH_TOKENS]
        if other.type != mention.type and abs(at - token) <= NEIGHBOUR_REACH_TOKENS
    )
    steps, _, nearest = min(neighbours, default=(SHORT_PATH_STEPS + 2, 0, ROOT))
    preposition = _last_word(sentence, tree.heads[nearest]) if steps <= SHORT_PATH_STEPS else ""
    return (
        f"head {_last_word(sentence, tree.heads[token])}",
        f"under {'' if verb == ROOT else _tense(sentence, verb)}, as {tree.labels[token]}",
        f"near {_last_word(sentence, nearest) if steps <= SHORT_PATH_STEPS + 1 else ''}",
        f"steps {min(steps, SHORT_PATH_STEPS + 2)} {preposition}",
    )


def _route(passage: Passage, a: int, b: int) -> Features:
    """The dependencies between a pair if they are few, and how many mentions stand between the two."""
    tree, (start, first), (end, second) = (
        passage.sentence.tree,
        *(passage.sentence.entities[i] for i in (a, b)),
    )
    assert tree
    climb, descent = ([tree.labels[token] for token in leg] for leg in tree.path(start, end))
    return (
        f"path {climb} {descent}" if len(climb) + len(descent) <= SHORT_PATH_STEPS else "long path",
        f"{passage.sentences_back[a]} apart, {min(b - a, 6)} mentions on, {first.type} {second.type}",
    )


def _last_word(sentence: Sentence, token: int) -> str:
    return "" if token == ROOT else sentence.words[token].lower().split()[-1]
