# RegulaTome: typed, directed relations between proteins, which include families and complexes.
defaults: [custom, _self_]

name: regulatome
keep_empty: true
bags: true
download:
  folder: regulatome
  url: https://zenodo.org/api/records/10808330/files/RegulaTome-corpus.tar.gz/content
  sha256: null  # Not known.
  licence: CC BY 4.0
  layout: regulatome
  paths:  # Its test/ has answers, and is not unpacked.
    train: [train]
    devel: [devel]
  prefix: PMID-
  without: scored-papers.txt
  min_annotations: 25000  # Below the mentions and relations of train and devel.
