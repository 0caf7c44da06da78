defaults:
  - embed_schema
  - command
  - corpus: custom
  - word2vec: large_text
  - _self_

input: null
split: null
output: ???
seed: 1

hydra:
  help:
    template: |
      Train skip-gram word2vec vectors, for vectors= in bioevent.train.

        bioevent embed input=pubmed.txt.gz output=vectors.bin

      input=PATH             text with a paragraph a line, or anything else that predict reads
      corpus=NAME            instead: its train split, or with split=NAME its devel or test split
      output=FILE            a new word2vec file: binary if it ends in .bin or .bin.gz, otherwise text
      word2vec.size=100      dimensions
      word2vec.window=3      words of context on either side
      word2vec.min_count=5   rarer words get no vector
      word2vec.epochs=5      passes over the text
      word2vec.workers=4     threads; with 1, the same seed=N gives the same vectors
