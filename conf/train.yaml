defaults:
  - train_schema
  - command
  - same_types
  - corpus: ge11
  - parser: default
  - word2vec: small_text
  - model: default
  - tagger: default
  - syntax: default
  - training: default
  - trainer: default
  - _self_
  - experiment: null

event_type: all  # one type's name; all: one model for every type; each: a model per type, merged
vectors: null    # a word2vec file; without one, vectors are trained on the training text
seed: 1
output: null     # a new folder; by default one under runs/
resume: null     # the output folder of a run that was stopped
init: null       # a checkpoint to fine-tune; its labels may differ
score_on: devel  # or holdout: a part of train, to choose settings on. A tuning sweeper always uses that
folds: null      # cross-validate over train in this many folds
ensemble: null   # how many networks to train and average: by default 2; 1 for a transformer or the paper
extra: []        # more corpora to learn from, by name or as folders
events_from: null  # for a corpus of relations: another corpus, whose events the model also predicts
textbook_sentences: 0  # invented from textbook.yaml, and added to a corpus with RegulaTome's types
cores: null      # how many networks a CPU trains side by side; by default as many as it has cores

hydra:
  callbacks:
    sweep:
      _target_: bioevent.commands.sweeps.Sweep
  help:
    template: |
      Train a model of events, relations and entities, and score it on documents that it has not seen.

        bioevent train corpus=sample
        bioevent train event_type=Phosphorylation
        bioevent train corpus=custom corpus.train=DIR corpus.devel=DIR

      event_type=NAME   one type's model; all (the default): one model for every type;
                        each: a model per type, and the score of their merged output
      corpus=NAME       ge11 (the default), ge09, ge13, cg13, pc13, epi11, id11, regulatome, sample,
                        custom, or another of docs/corpora.md
      vectors=FILE      word2vec vectors; without them, some are trained on the training text
      output=DIR        a new folder for model.ckpt, report.json, config.yaml and the logs
      seed=N            on a CPU, the same seed gives the same model
      resume=DIR        go on with a run that was stopped
      init=CHECKPOINT   fine-tune that model, whose labels may differ
      tagger.epochs=0   train no entity tagger; tagger.unlabelled=TEXT trains a better one
      score_on=holdout  score on a held-out part of train, and leave devel alone
      folds=N           cross-validate over the training documents
      extra=[A,B]       also learn from these corpora
      ensemble=N        average N networks in place of two; 1 trains and predicts fastest
      experiment=NAME   paper: the published recipe; best: the most accurate on GE11;
                        signalling: the model for bioevent interactions
      trainer=NAME      cpu, gpu (mixed precision) or ddp (several GPUs); the default finds a GPU
      -m KEY=A,B        one run for each value, and then a table that compares them
      trainer.fast_dev_run=true   try every step on a few documents, and keep nothing
      trainer.logger=NAME         also log to tensorboard, wandb or mlflow

      Any other setting is changed in the same way, as in training.epochs=20.
      --cfg job lists them all.
