# NLM-Gene: Gene and FamilyName mentions. Its devel is the official test set.
defaults: [custom, _self_]

name: nlm-gene
download:
  folder: nlm-gene
  url: https://raw.githubusercontent.com/ncbi/AIONER/b8fa941dc8f49e1c99756832da0c61e9c58dcef8
  sha256: 518dedce5ab23d75d963088843e190451501cb6a23a1a4807e268bf501e184ee
  licence: MIT
  layout: pubtator
  paths:
    train: [data/pubtator/NLMgene_Train.PubTator]
    devel: [data/pubtator/NLMgene_Test.PubTator]
  notice: LICENSE
  min_annotations: 28900
