defaults:
  - label_schema
  - command
  - corpus: custom
  - parser: default
  - _self_

input: ???
output: ???
facts: null
find_entities: false
checkpoint: null
cap: 10
sentences: 10000
device: auto

hydra:
  help:
    template: |
      Label more text automatically, by distant supervision or self-training, as brat files to train on.

        bioevent label corpus.train=DIR input=pubmed.xml.gz output=distant
        bioevent train corpus=custom corpus.train=DIR 'extra=[distant]' training.extra_weight=0.3

      corpus=NAME       or corpus.train=DIR and corpus.devel=DIR, as for bioevent.train. Seeds come from
                        the training documents, and none of the corpus's text is labelled
      input=PATH        unlabelled text in any format that predict reads, or a list [A,B]
      output=DIR        a new folder
      facts=FILE        more seeds: a table of source, relation and target, or a list [A,B]. Names are
                        human genes, unless it has the columns source_type and target_type too
      checkpoint=PATH   self-training: this model's predictions take the place of seeds
      find_entities=true   set the input's entities aside, as when their types are not the model's
      cap=10            sentences for each seed
      sentences=10000   in all
