defaults:
  - suggest_schema
  - command
  - parser: default
  - _self_

checkpoint: ???
input: ???
output: ???
documents: 20
project: ???
device: auto

hydra:
  help:
    template: |
      Choose the documents that would teach a model most, and write them as a pre-annotated brat folder.

        bioevent suggest checkpoint=runs/mine input=pubmed.xml.gz project=my-corpus output=next

      checkpoint=PATH   a model trained on the documents that you have annotated so far
      input=PATH        text in any format that predict reads.
      output=DIR        a new folder
      documents=20      how many to write
      project=DIR       your brat project. Its settings are copied, and its documents are passed over
      device=NAME       auto (the default), cpu or gpu
