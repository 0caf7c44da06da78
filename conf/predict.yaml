defaults:
  - predict_schema
  - command
  - parser: default
  - _self_

checkpoint: ???
input: ???
output: ???
device: auto

hydra:
  help:
    template: |
      Find the events in documents whose entities are given.

        python -m bioevent.predict checkpoint=runs/all/model.ckpt input=DIR output=NEW_DIR

      checkpoint=PATH   a model, a run's folder, a folder of per-type models, or a list [A,B]
      input=PATH        a folder of standoff (.txt, .a1) or brat (.txt, .ann) files, or a .jsonl file
      output=PATH       a new folder, written in the input's format, or a new .jsonl file
      device=NAME       auto (the default), cpu or gpu
