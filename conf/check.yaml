defaults:
  - check_schema
  - command
  - corpus: custom
  - _self_

input: null
predictions: null
top: 20

hydra:
  help:
    template: |
      List every problem in a corpus, count its annotations, and show the best score that a model could get.
      For relations, show how many sentences they span and how many cannot be learnt.
      With a cross-validated run, list the annotations that are most likely to be slips.

        bioevent check input=DIR
        bioevent check corpus=ge11
        bioevent check input=DIR predictions=runs/folds

      input=PATH           a folder of standoff or brat files, one that holds train/, devel/ and test/,
                           or anything else that predict reads
      corpus=NAME          a named corpus instead
      corpus.given=[A,B]   the entity types that are given, if not all are, and any given relation
                           or attribute types
      predictions=RUN      the folder of a run of train with folds=N on these documents
      top=20               how many likely slips to list

      The exit status is 1 if there are errors, such as annotations that break the folder's annotation.conf.
