# BioNLP Shared Task 2011, Epigenetics and Post-translational Modifications.
defaults: [custom, _self_]

name: epi11
download:
  folder: epi11
  url: https://github.com/openbiocorpora/bionlp-st-2011-epi/archive/9e9b686175015e1adc629d3ee3857be004dcd923.tar.gz
  sha256: 23ee38715a2bd6cb9de124c07657b01d21c2894d2a2260a3a793f8aeea114751
  licence: CC BY 3.0
