# BioCreative II Gene Mention: Gene mentions alone. Its devel is the official test set.
defaults: [custom, _self_]

name: bc2gm
keep_empty: true
download:
  folder: bc2gm
  url: https://raw.githubusercontent.com/spyysalo/bc2gm-corpus/3317ed22ef25d910d704da4c24ad260306aa6d9c/original-data
  sha256: 0cb56ba0f7eb8b3db84fefd18f91a6dc02756d1f7fbe3b47ba266848d14d0d91
  licence: public domain
  layout: biocreative
  paths:
    train: [train/train.in, train/GENE.eval]
    devel: [test/test.in, test/GENE.eval]
  notice: NOTICE
  min_annotations: 23300
