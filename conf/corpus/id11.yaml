# BioNLP Shared Task 2011, Infectious Diseases.
defaults: [custom, _self_]

name: id11
download:
  folder: id11
  url: https://github.com/openbiocorpora/bionlp-st-2011-id/archive/e67c70a4ae62a90b3d5060a8af9f1f8d6f9dc969.tar.gz
  sha256: fce1812dee0b48cf7406cdc7fcb936dc74b0b32f38ebb20e851d7dfac4a186c5
  licence: CC BY 3.0
