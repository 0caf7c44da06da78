"""Score a corpus's devel split as it is, hard-wrapped, and with Greek letters and Unicode dashes and spaces.

python benchmarks/spelling.py CHECKPOINT CORPUS [WIDTH ...]
"""

import re
import sys
from dataclasses import replace

import bioevent
from bioevent.annotation.document import Document, Mention, Span
from bioevent.commands.config import named_corpus
from bioevent.corpora.splits import read_split
from bioevent.scoring.scorer import Scorer

LETTERS = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ", "kappa": "κ"}
# "kappa B" loses its space too, as it does in print.
OLD = re.compile(rf"kappa (?=B)|{'|'.join(LETTERS)}|-|(?<=\d) (?=[a-zA-Z%])")


def modernised(document: Document) -> Document:
    pieces = list(document.text)
    for match in OLD.finditer(document.text):
        is_range = document.text[match.start() - 1 : match.end() + 1].replace("-", "").isdigit()
        new = {"-": "\u2013" if is_range else "\u2010", " ": "\u2009"}.get(match[0]) or LETTERS[
            match[0].strip()
        ]
        pieces[match.start() : match.end()] = [new] + [""] * (len(match[0]) - 1)
    offsets = [0]
    for piece in pieces:
        offsets.append(offsets[-1] + len(piece))
    annotations = tuple(
        replace(a, spans=tuple(Span(offsets[start], offsets[end]) for start, end in a.spans))
        if isinstance(a, Mention)
        else a
        for a in document.annotations
    )
    return Document(document.id, "".join(pieces), annotations)


def wrapped(document: Document, width: int) -> Document:
    """Spaces become newlines, so offsets stay as they are."""
    full_line = re.compile(rf"(?=.{{{width + 1}}})(.{{1,{width}}}|\S+) (?=\S)|(.+)")
    text = full_line.sub(lambda line: line[2] or f"{line[1]}\n", document.text)
    return replace(document, text=text)


if __name__ == "__main__":
    extractor, corpus = bioevent.load(sys.argv[1]), named_corpus(sys.argv[2])
    scorer, original = Scorer(corpus.rules, corpus.task, "approximate"), read_split(corpus, "devel")
    variants = {"original": original, "rewritten": list(map(modernised, original))}
    for width in map(int, sys.argv[3:] or [80]):
        variants[f"wrapped at {width}"] = [wrapped(document, width) for document in original]
    for name, gold in variants.items():
        raw = [replace(document, annotations=(), raw=True) for document in gold]
        given, found = (scorer.score(gold, extractor.answer(inputs)).headlines for inputs in (gold, raw))
        print(
            f"{name}: events {given['events'].f1:.2f} with given entities; "
            f"from text alone, events {found['events'].f1:.2f} and entities {found['entities'].f1:.2f}"
        )
