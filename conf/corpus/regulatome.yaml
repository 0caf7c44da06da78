# RegulaTome: typed, directed relations between proteins, complexes, families and chemicals.
defaults: [custom, _self_]

name: regulatome
keep_empty: true
download:
  folder: regulatome
  url: https://zenodo.org/api/records/10808330/files/RegulaTome-corpus.tar.gz/content
  sha256: null  # Not known.
  licence: CC BY 4.0
  layout: folders
  paths:  # Its test/ has answers, and is not unpacked.
    train: [train]
    devel: [devel]
  prefix: PMID-
  without: scored-papers.txt
  min_annotations: 30000  # Well below the mentions of train and devel alone.
