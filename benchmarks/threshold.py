"""Precision, recall and F1 of a model's events on a corpus's devel, for each `threshold=` of `predict`.

python benchmarks/threshold.py CHECKPOINT [CORPUS] [--find-entities]
"""

import argparse

from bioevent import load
from bioevent.annotation.threshold import apply_threshold
from bioevent.commands.config import named_corpus
from bioevent.formats.common.records import as_raw
from bioevent.formats.folder import read_folder
from bioevent.scoring.scorer import Scorer

THRESHOLDS = (0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint")
    parser.add_argument("corpus", nargs="?", default="ge11")
    parser.add_argument("--find-entities", action="store_true", help="predict from the text alone")
    options = parser.parse_args()

    corpus, extractor = named_corpus(options.corpus), load(options.checkpoint)
    gold = read_folder(corpus.folder("devel"), given_types=corpus.given, pattern=corpus.pattern)
    answers = extractor.answer(list(map(as_raw, gold)) if options.find_entities else gold)
    scorer = Scorer(corpus.rules, corpus.task, "approximate")
    print("| threshold | answers | precision | recall | F1 |\n|---|---|---|---|---|")
    for threshold in THRESHOLDS:
        kept = {id: apply_threshold(answer, threshold) for id, answer in answers.items()}
        row = scorer.score(gold, kept, extractor.reported_types).events
        print(f"| {threshold} | {row.answer} | {row.precision:.1f} | {row.recall:.1f} | {row.f1:.1f} |")
