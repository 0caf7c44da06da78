# Types that corpora name differently. They count as one for extra= and init=, and in the input to predict.
same_types:
  - [Protein, Gene_or_gene_product, Gene, GeneOrGeneProduct]
  - [Chemical, Simple_chemical, ChemicalEntity]
  - [Protein_catabolism, Catabolism, Degradation]
