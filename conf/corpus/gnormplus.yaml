# GNormPlus: Gene and FamilyName mentions. Its devel is the official test set.
defaults: [custom, _self_]

name: gnormplus
keep_empty: true
download:
  folder: gnormplus
  url: https://raw.githubusercontent.com/ncbi/AIONER/b8fa941dc8f49e1c99756832da0c61e9c58dcef8
  sha256: ccdad94f2e1c697d921eaf8d1cf822c0baf2de0aab2caaf7bf7d441a4022c44a
  licence: MIT
  layout: pubtator
  paths:
    train: [data/pubtator/GNormPlus_Train.PubTator]
    devel: [data/pubtator/GNormPlus_Test.PubTator]
  notice: LICENSE
  only: gnormplus.txt
  min_annotations: 16700
