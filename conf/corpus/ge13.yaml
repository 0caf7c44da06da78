# BioNLP Shared Task 2013, GENIA.
defaults: [custom, _self_]

name: ge13
task: 1
download:
  folder: ge13
  url: https://github.com/openbiocorpora/bionlp-st-2013-ge/archive/4d1b996adc1209aa350816880ded055d1e8a0c8d.tar.gz
  sha256: 9b9e944ab4b5b066334d1a506d9f867811a2da82b8ce9bd7f1d7ad8e284d34e3
  licence: CC BY 3.0
