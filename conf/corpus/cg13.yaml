# BioNLP Shared Task 2013, Cancer Genetics.
defaults: [custom, _self_]

name: cg13
download:
  folder: cg13
  url: https://github.com/openbiocorpora/bionlp-st-2013-cg/archive/b4a603dee25bd6ac5636017c2be41fd2edc52a3e.tar.gz
  sha256: f07edcee594f6a8938dc5b5d3f46d4f57715a855b6cdcb6ea33af21fc85bce27
  licence: CC BY-SA 3.0
