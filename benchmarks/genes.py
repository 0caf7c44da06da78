"""Scores a tagger on NLM-Gene's devel abstracts, with genes and families as one type.

python benchmarks/genes.py CHECKPOINT [CORPUS]

With the CORPUS that trained it, only names that are not in its train split are scored.
"""

import sys

import bioevent
from bioevent.annotation.papers import is_among
from bioevent.commands.config import named_corpus
from bioevent.corpora.splits import read_split


def share(mentions, others, matches):
    """Both are by document."""
    found = [
        any(matches(a, b) for b in theirs)
        for ours, theirs in zip(mentions, others, strict=True)
        for a in ours
    ]
    return 100 * sum(found) / len(found)


def main(checkpoint, corpus=None):
    extractor = bioevent.load(checkpoint, "cpu")
    devel = read_split(named_corpus("nlm-gene"), "devel")
    unseen = [document for document in devel if not is_among(document, extractor.checkpoint.trained_on)]
    trained = read_split(named_corpus(corpus), "train") if corpus else []
    known = {d.quote(entity).lower() for d in trained for entity in d.entities}
    gold, found = (
        [[entity for entity in d.entities if d.quote(entity).lower() not in known] for d in side]
        for side in (unseen, extractor.tagger.find(unseen))
    )
    rules = {
        "exact": lambda a, b: a.spans == b.spans,
        "overlapping": lambda a, b: a.start < b.end and b.start < a.end,
    }
    for name, matches in rules.items():
        precision, recall = share(found, gold, matches), share(gold, found, matches)
        scores = f"precision {precision:.1f}, recall {recall:.1f}, F1 {2 / (1 / precision + 1 / recall):.1f}"
        print(f"{len(unseen)} documents, {name} spans: {scores}")


if __name__ == "__main__":
    main(*sys.argv[1:])
