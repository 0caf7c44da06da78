"""Seeds: what labelled documents, or a table of facts, say about names."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations, zip_longest
from pathlib import Path

from bioevent.annotation.document import Document, Event, Mention
from bioevent.annotation.schema import Schema, learnable_relations
from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import read_text
from bioevent.limits import MAX_FACTS_BYTES
from bioevent.tasks.entities.names import JOINERS
from bioevent.text.prose import read_prose
from bioevent.text.tokens import TOKEN, respelt, split_sentences

# In a name this short, case matters: "CAT" is no cat.
SHORT_NAME_LETTERS = 4
FACT_COLUMNS = ("relation", "source_type", "source", "target_type", "target")
HOLDS = {"": True, "true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_HEADER = re.compile(r"(?<![^\r\n])[^\r\n]*source[_ ]type[^\r\n]*", re.IGNORECASE)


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


@dataclass
class Seeds:
    """`types` gives the entity type of each name, to find it in text whose entities are not marked."""

    seeds: list[Seed] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)

    def overruled_by(self, other: "Seeds") -> "Seeds":
        decided = {frozenset(seed.names) for seed in other.seeds}
        kept = [seed for seed in self.seeds if seed.trigger or frozenset(seed.names) not in decided]
        return Seeds(kept + other.seeds, self.types | other.types)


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


def read_facts(path: Path, schema: Schema) -> Seeds:
    """A table with `FACT_COLUMNS`, and perhaps `holds`. Roles are the schema's, or Arg1 and Arg2."""
    if path.is_file() and path.stat().st_size > MAX_FACTS_BYTES:
        cause = f"too large: a table of facts may have {MAX_FACTS_BYTES // 10**6} MB"
        raise InputError(Problem(path, None, cause, "keep only the facts on your subject"))
    text = read_text(path)
    # The column names say what separates the cells. A title, or Excel's "sep=;", may stand above them.
    header = _HEADER.search(text)
    if not header:
        cause = f"no line names the columns {', '.join(FACT_COLUMNS)}"
        raise InputError(Problem(path, None, cause, "put them in the first line"))
    delimiter = max(",;\t|", key=header[0].count)
    above = text[: header.start()].splitlines()
    if any(sum(map(bool, line.split(delimiter))) >= len(FACT_COLUMNS) for line in above):
        raise InputError(
            Problem(path, len(above) + 1, "rows stand above the column names", "put the names first")
        )
    table = io.StringIO(text[header.start() :], newline="")
    rows = csv.reader(table, delimiter=delimiter, skipinitialspace=True, strict=True)
    facts = Seeds()
    try:
        columns = ["_".join(name.lower().split()) for name in next(rows)]
        if any(columns.count(name) != 1 for name in FACT_COLUMNS) or columns.count("holds") > 1:
            raise ValueError(f"the columns must be {', '.join(FACT_COLUMNS)}, and perhaps holds, once each")
        # A misspelt "holds" would turn facts round.
        if "holds" not in columns and (
            others := [name for name in columns if name not in ("", *FACT_COLUMNS)]
        ):
            raise ValueError(
                f"the column '{others[0]}' is ignored only beside one named holds, which may be empty"
            )
        for cells in (row for row in rows if any(cell.strip() for cell in row)):
            if any(cell.strip() for name, cell in zip_longest(columns, cells, fillvalue="") if not name):
                raise ValueError(f"more cells than columns; quote a name that holds {delimiter!r}")
            _add_fact(facts, dict(zip(columns, map(str.strip, cells), strict=False)), schema)
        if not facts.seeds:
            raise ValueError("it has no rows below the column names")
    except (ValueError, csv.Error) as error:
        raise InputError(
            Problem(path, len(above) + rows.line_num, str(error), "correct the table")
        ) from error
    return facts


def _add_fact(facts: Seeds, row: dict[str, str], schema: Schema) -> None:
    if empty := [name for name in FACT_COLUMNS if not name_in(row.get(name, ""))]:
        raise ValueError(f"{empty[0]} is empty")
    relation, source_type, source, target_type, target = (row[name] for name in FACT_COLUMNS)
    if spaced := [name for name in (relation, source_type, target_type) if len(name.split()) > 1]:
        raise ValueError(f"the type '{spaced[0]}' holds a space, which brat does not allow")
    if (holds := HOLDS.get(row.get("holds", "").lower())) is None:
        raise ValueError(f"holds is '{row['holds']}', and must be true or false")
    if schema.relation_types and relation not in schema.relations_between(source_type, target_type):
        forms = (
            f"{name} from {a} to {b}" for name, own in schema.relation_types.items() for a, b in own.pairs
        )
        raise ValueError(
            f"the corpus has no {relation} from {source_type} to {target_type}, only {', '.join(forms)}"
        )
    known = schema.relation_types.get(relation)
    arguments = zip(known.roles if known else ("Arg1", "Arg2"), map(name_in, (source, target)), strict=True)
    facts.seeds.append(Seed(relation if holds else None, None, tuple(arguments)))
    facts.types |= {name_in(source): source_type, name_in(target): target_type}
