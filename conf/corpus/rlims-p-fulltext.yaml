# RLIMS-P v2, sections of full texts: phosphorylations with their kinase and site. It has no devel split.
defaults: [custom, _self_]

name: rlims-p-fulltext
given: [Protein]
keep_empty: true
download:
  folder: rlims-p-fulltext
  url: https://github.com/hieunguyen7337/Combined_Phosphorylation_Dataset/archive/429605dc761527dd3cc8f85b881ab5f254011d78.tar.gz
  sha256: a37a89d03293a46777d1ff79f8761d505773fe0ef41e71df68de135768cb36e5
  licence: none stated
  layout: folders
  paths:
    train: [rlims_p_v2/curator_1/brat/full_text]
  min_annotations: 1800
