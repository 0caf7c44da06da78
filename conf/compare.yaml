defaults:
  - compare_schema
  - command
  - _self_

runs: ???
output: null

hydra:
  help:
    template: |
      Make one table of several runs: the settings that differ, the mean and spread over seeds,
      F1 by type, and a paired test of each variant against the first.

        bioevent compare runs=runs/dropout
        bioevent compare 'runs=[runs/baseline,runs/dropout]' output=table.tex

      runs=PATH     a folder of runs, such as a sweep's, or a list [A,B] of runs and such folders
      output=FILE   also write the table to a new .csv, .tex or .txt file
