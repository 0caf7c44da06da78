# BioNLP Shared Task 2013, Pathway Curation.
defaults: [custom, _self_]

name: pc13
download:
  folder: pc13
  url: https://github.com/openbiocorpora/bionlp-st-2013-pc/archive/ef65fe2f44ee701be857f0cb362e3233abfb8e07.tar.gz
  sha256: 950e335ada7c47f8c31d6d07b2281502e84865d46068a37597705009a5061355
  licence: CC BY-SA 3.0
