# Exhaustive PTM: protein modifications of many types. It has no devel split.
defaults: [custom, _self_]

name: exhaustive-ptm
download:
  folder: exhaustive-ptm
  url: https://github.com/openbiocorpora/exhaustive-ptm/archive/9388ca59f67f1545c55543d73216b89903950379.tar.gz
  sha256: 1d3fbcd81722b05968cca5d900fdd6ac70c2382f7435253c091d66580609e8a5
  licence: CC BY 3.0
  layout: folders
  paths:
    train: [original-data/visible, original-data/blind]
  notice: LICENSE
  only: exhaustive-ptm.txt
  min_annotations: 5500
