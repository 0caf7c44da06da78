# BioNLP Shared Task 2011, GENIA.
defaults: [custom, _self_]

name: ge11
rules: genia
task: 1
download:
  folder: ge11
  url: https://github.com/openbiocorpora/bionlp-st-2011-ge/archive/8d588346aecbaff4d3400e095ba969d697cdb8a7.tar.gz
  sha256: a1af3c7106df64861efc7833c0f610b89291d9aa8c34a87f554145ad7a032cfb
  licence: non-profit research only
