# The settings of predict, and two more. Its threshold applies to statements.
defaults:
  - predict
  - interactions_schema
  - _self_

checkpoint: null
mapping: null         # a file like interaction_mapping.yaml, for your own types
identify: true

hydra:
  help:
    template: |
      Find who phosphorylates, binds, raises or lowers whom: a table, a network and a page to explore it.

        bioevent interactions checkpoint=runs/signalling input=pubmed25n0001.xml.gz output=found
        bioevent interactions input=ANNOTATED output=found

      checkpoint=PATH   a model, as for predict. Without it, the input's own events and relations are read
      input=PATH        anything that predict reads; without a model, a standoff or brat folder, PubTator,
                        or the .jsonl file of a prediction
      corpus=NAME       instead: its devel split, or with split=NAME its train or test split
      output=DIR        a new folder, for statements.csv, edges.csv, network.graphml and index.html
      threshold=0.7     leave out less confident statements
      mapping=FILE      which part your own entity, event and relation types play
      identify=false    merge by name alone, without HGNC and FamPlex and their download

      With a model, find_entities=, entity_types=, cores=, scheduler= and device= are those of predict.
      If the run is stopped or killed, the same command goes on with it.
      A bad record is reported and skipped, and the exit status is then 3.
