defaults:
  - predict_schema
  - command
  - same_types
  - corpus: custom
  - parser: default
  - _self_

checkpoint: ???
input: null
split: null           # with corpus=NAME in place of input: train, devel (the default) or test
output: ???
folder_format: null   # standoff or brat; by default the input's, or standoff
find_entities: false
entity_types: null    # {A: B} reads the input's type A as the model's B
threshold: 0.0
cores: null           # processes that mine on a CPU; by default one for each core
scheduler: null
chunk: 100000         # characters that are predicted and written at a time
cache: null           # keep Stanza's parses, if it is used; by default only those of standoff and brat folders
device: auto

hydra:
  help:
    template: |
      Find the events in documents, and the entities where the input has none.

        bioevent predict checkpoint=runs/all input=pubmed25n0001.xml.gz output=events.csv
        bioevent predict checkpoint=runs/all/model.ckpt input=DIR output=NEW_DIR
        bioevent predict checkpoint=runs/all corpus=ge11 split=test output=submission.tar.gz

      checkpoint=PATH        a model, a run's folder, a folder of per-type models, or a list [A,B]
      input=PATH             text with a paragraph a line, JSON Lines, CSV, TSV, PubMed XML, MEDLINE, JATS,
                             PubTator or BioC, compressed or not; a folder or tar archive of such files
                             or of .txt files; or a folder of standoff or brat files
      corpus=NAME            instead: its devel split, or with split=NAME its train or test split
      output=PATH            a new .csv table, .jsonl file or folder; or a .tar.gz of .a2 files, to submit
      folder_format=NAME     standoff or brat; by default the input's, or standoff
      find_entities=true     discard the input's entities, and find them with the model
      'entity_types={A:B}'   read the input's type A as the model's B; Gene is read as Protein already
      threshold=0.7          drop less confident answers, for more precision and less recall
      cores=N                use this many of the machine's cores, not all
      scheduler=ADDRESS      share the work among a Dask cluster's workers, as in tcp://node1:8786
      device=NAME            auto (the default), cpu or gpu

      If a run is stopped or killed, the same command goes on with it.
      A bad record is reported and skipped, and the exit status is then 3.
