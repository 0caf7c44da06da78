# @package _global_
# For `bioevent interactions`: RegulaTome's relations, the events of Pathway Curation, and a tagger of genes,
# families and complexes. docs/corpora.md says which licences bind the model.
defaults:
  - override /corpus: regulatome

events_from: pc13
textbook_sentences: 6000
extra: [ge11, ge13, cg13, epi11, exhaustive-ptm, rlims-p-fulltext]
same_types:
  - [Protein, Gene_or_gene_product, Gene, FamilyName, Complex]
  - [Simple_chemical, Site, Entity]
  - [Degradation, Protein_catabolism, Catabolism]
model:
  relation_threshold: 0.05
tagger:
  extra: [nlm-gene, gnormplus, bc2gm, pc13, cg13]
  lexicon: true
syntax:
  epochs: 3
training:
  validations: 0
word2vec:
  epochs: 10
