# What every command shares. They write their own files and logs, so Hydra writes none.
defaults:
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none
  - _self_

hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: runs/sweep-${now:%Y%m%d-%H%M%S}
    subdir: .
