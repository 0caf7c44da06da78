"""Seeds: what labelled documents say about names."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

from bioevent.annotation.document import Document, Event, Mention
from bioevent.annotation.schema import Schema, learnable_relations
from bioevent.tasks.entities.names import JOINERS
from bioevent.text.prose import read_prose
from bioevent.text.tokens import TOKEN, respelt, split_sentences

# In a name this short, case matters: "CAT" is no cat.
SHORT_NAME_LETTERS = 4


@dataclass(frozen=True)
class Seed:
    """An event with its trigger word, or a relation, which has none. A filler is a name or an inner event.

    A negative seed, which does not hold, has no type.
    """

    type: str | None
    trigger: str | None
    arguments: tuple[tuple[str, "str | Seed"], ...]

    @property
    def names(self) -> set[str]:
        fillers = (filler for _, filler in self.arguments)
        return {
            name for filler in fillers for name in ({filler} if isinstance(filler, str) else filler.names)
        }

    def renamed(self, synonyms: Mapping[str, str]) -> "Seed":
        arguments = tuple(
            (label, synonyms.get(filler, filler) if isinstance(filler, str) else filler.renamed(synonyms))
            for label, filler in self.arguments
        )
        return replace(self, arguments=arguments)


@dataclass
class Seeds:
    """`types` gives the entity type of each name, to find it in text whose entities are not marked.

    `synonyms` leads from a gene's other names to the one that the seeds use. `capitalised` are the names that
    are plain words in small letters, as CLOCK is.
    """

    seeds: list[Seed] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)
    synonyms: dict[str, str] = field(default_factory=dict)
    capitalised: set[str] = field(default_factory=set)

    def name_for(self, text: str) -> str:
        """The name by which the seeds know a mention with this text."""
        name = name_in(text)
        return self.synonyms.get(name, name)

    def overruled_by(self, other: "Seeds") -> "Seeds":
        decided = {frozenset(seed.names) for seed in other.seeds}
        renamed = dict.fromkeys(seed.renamed(other.synonyms) for seed in self.seeds)
        kept = [seed for seed in renamed if seed.trigger or frozenset(seed.names) not in decided]
        return Seeds(kept + other.seeds, self.types | other.types, other.synonyms, other.capitalised)


def name_of(words: Iterable[str]) -> str:
    name = "".join(word for word in words if word not in JOINERS)
    return name if len(name) <= SHORT_NAME_LETTERS else name.lower()


def name_in(text: str) -> str:
    return name_of(map(respelt, TOKEN.findall(read_prose(text).text)))


def stated_seeds(document: Document) -> Iterator[Seed]:
    """A positive seed for each relation between entities, and each event that has only entities below it."""

    def name(mention: Mention) -> str:
        return name_in(document.quote(mention))

    def seed(event: Event) -> Seed | None:
        arguments: list[tuple[str, str | Seed]] = []
        for label, filler in sorted(event.links):
            if filler in document.events:
                if not (inner := seed(document.events[filler])):
                    return None
                arguments.append((label, inner))
            elif document.mentions[filler].given:
                arguments.append((label, name(document.mentions[filler])))
        trigger = event.text
        return Seed(event.type, respelt(trigger).lower(), tuple(arguments)) if arguments else None

    yield from filter(None, map(seed, document.events.values()))
    for relation, source, target in learnable_relations(document):
        if source.given and target.given:
            roles = sorted(label for label, _ in relation.links)
            yield Seed(relation.type, None, tuple(zip(roles, (name(source), name(target)), strict=True)))


def learn_seeds(documents: Sequence[Document]) -> Seeds:
    """Negative seeds are those that meet in a sentence, and that no document connects."""
    schema = Schema.learn(documents)
    stated = (seed for document in documents for seed in stated_seeds(document))
    positive = [seed for seed in stated if not seed.trigger or TOKEN.fullmatch(seed.trigger)]
    # A word triggers one type, its commonest, or the labels would contradict one another.
    uses = Counter((seed.trigger, seed.type) for seed in positive if seed.trigger)
    meaning = dict(pair for pair, _ in reversed(uses.most_common()))
    related = {frozenset(seed.names) for seed in positive if not seed.trigger}
    triggered = {(seed.trigger, name) for seed in positive for name in seed.names}

    negative = []
    for document in documents:
        triggers = {span for e in document.events.values() for span in e.trigger.spans}
        for sentence in split_sentences(document):
            named = [(name_in(document.quote(mention)), mention.type) for _, mention in sentence.entities]
            for (a, a_type), (b, b_type) in permutations(named, 2):
                if schema.relations_between(a_type, b_type) and frozenset((a, b)) not in related:
                    negative.append(Seed(None, None, (("", a), ("", b))))
            for word, span in zip(map(str.lower, sentence.words), sentence.spans, strict=True):
                if word in meaning and span not in triggers:
                    negative += [Seed(None, word, (("", n),)) for n, _ in named if (word, n) not in triggered]
    seeds = [seed for seed in positive if not seed.trigger or meaning[seed.trigger] == seed.type] + negative
    types = Counter((name_in(d.quote(entity)), entity.type) for d in documents for entity in d.entities)
    return Seeds(list(dict.fromkeys(seeds)), dict(pair for pair, _ in reversed(types.most_common())))
