"""Score a corpus's devel split with no model: each mention gets the commonest value of each attribute, and
every two mentions of a sentence are related if their types ever were.

python benchmarks/baselines.py CORPUS
"""

import sys
from collections import Counter
from dataclasses import replace
from itertools import permutations

from bioevent.annotation.document import Annotation, Attribute, Document, Link, Relation
from bioevent.annotation.schema import Schema
from bioevent.commands.config import named_corpus
from bioevent.corpora.splits import read_split
from bioevent.scoring.scorer import Scorer
from bioevent.text.tokens import split_sentences


def answer(document: Document, schema: Schema, values: dict[tuple[str, str], str | None]) -> Document:
    found: list[Annotation] = []
    for sentence in split_sentences(document):
        for (_, a), (_, b) in permutations(sentence.entities, 2):
            for name in schema.relations_between(a.type, b.type):
                arguments = tuple(map(Link, schema.relation_types[name].roles, (a.id, b.id)))
                found.append(Relation(f"R{len(found)}", name, arguments))
    for entity in document.entities:
        for (entity_type, name), value in values.items():
            if entity_type == entity.type:
                found.append(Attribute(f"A{len(found)}", name, entity.id, value))
    return replace(document, annotations=(*document.entities, *found))


if __name__ == "__main__":
    corpus = named_corpus(sys.argv[1])
    train, devel = read_split(corpus, "train"), read_split(corpus, "devel")
    uses = Counter(
        ((d.mentions[a.target].type, a.type), a.value)
        for d in train
        for a in d.select(Attribute)
        if a.target in d.mentions
    )
    commonest, schema = dict(pair for pair, _ in reversed(uses.most_common())), Schema.learn(train)
    answers = {document.id: answer(document, schema, commonest) for document in devel}
    print(Scorer(corpus.rules, corpus.task, "approximate").score(devel, answers).table())
