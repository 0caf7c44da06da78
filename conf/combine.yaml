defaults:
  - combine_schema
  - command
  - _self_

checkpoint: ???
output: ???

hydra:
  help:
    template: |
      Save several checkpoints as one. Models for the same event types average their probabilities,
      and models for different types merge their events.

        bioevent combine 'checkpoint=[runs/seed1,runs/seed2]' output=ensemble.ckpt

      checkpoint=PATH   a list [A,B] of models or runs, or a folder of them
      output=FILE       a new file
