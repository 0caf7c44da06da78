# @package _global_
# The model for `bioevent interactions`: RegulaTome's relations, the events of Pathway Curation, and a tagger of genes,
# families and complexes. docs/corpora.md says which licences bind it.
defaults:
  - override /corpus: regulatome

textbook_sentences: 6000
ensemble: 4
events_from: pc13
extra: [ge11, ge13, cg13, epi11, exhaustive-ptm, rlims-p-fulltext]
same_types:
  - [Protein, Gene_or_gene_product, Gene, FamilyName, Complex]
  - [Simple_chemical, Site, Entity]  # What each calls a modified residue.
  - [Degradation, Protein_catabolism, Catabolism]
tagger:
  extra: [nlm-gene, gnormplus, bc2gm, pc13, cg13]
  lexicon: true
  size: 128
  epochs: 6
syntax:
  epochs: 3
# With the default noise and dropout, the relation detector underfits.
model:
  lstm_size: 160
  dropout: 0.15
  word_dropout: 0.05
  relation_threshold: 0.3  # The weights in `interactions` were chosen with it.
training:
  epochs: 10
  learning_rate: 0.005
  weight_decay: 0.01
  adversarial_noise: 0.0
  validations: 0
