defaults:
  - evaluate_schema
  - command
  - corpus: custom
  - parser: default
  - _self_

checkpoint: null
predictions: null
baseline: null
find_entities: false
keep_trained: false
event_type: null
gold: null
split: null
annotators: null
rules: ${corpus.rules}
task: ${corpus.task}
match: approximate
report: null
device: auto

hydra:
  help:
    template: |
      Score a checkpoint, or any system's files, as the official scorers do.
      Relations, attributes, and entities that the system found are scored too.

        bioevent evaluate checkpoint=runs/all/model.ckpt corpus=ge11
        bioevent evaluate gold=DIR predictions=DIR rules=genia task=1
        bioevent evaluate 'annotators=[anna,ben]'

      checkpoint=PATH    a model, a run's folder, a folder of per-type models, or a list [A,B]
      predictions=PATH   instead: a folder of .a2 or .ann files, a .jsonl file, or a run's folder
      find_entities=true score the checkpoint from text alone, on the entities that it finds
      keep_trained=true  also score the documents that the checkpoint has trained on
      corpus=NAME        score on its devel split, by its own rules; split=train chooses that split
      gold=PATH          score on these documents: a folder or a .jsonl file
      annotators=[A,B]   instead: the agreement of two folders, on the documents that both have
      rules=NAME         genia, or general (the CG/PC algorithm with any vocabulary)
      task=N             1: core arguments; 2: sites and locations too; 3: negation and speculation
      match=NAME         approximate (the default) or strict
      event_type=NAME    score that event type alone
      baseline=PATH      another run, or any system's predictions, to compare with by a paired bootstrap
      report=FILE        write the counts to this new JSON file
      device=NAME        auto (the default), cpu or gpu
