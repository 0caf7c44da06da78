# Which type plays which part in `bioevent interactions`. Case does not matter, and * stands for any text.
# `mapping=FILE` adds a file of the same layout, whose entries win. docs/interactions.md has the rules.

# What can be a source or a target. Only the names of `genes` are looked up in HGNC and FamPlex.
entities:
  genes: [Protein, Gene, Gene_or_gene_product, GeneOrGeneProduct, Complex, Protein_complex, Family, FamilyName,
          Protein_family]
  others: [Two-component-system, Regulon-operon]
  nothing: [Simple_chemical, Cellular_component]

# A relation with none of these roles is read in the order written: source, then target.
roles:
  cause: [Cause, Agent, Arg1]
  theme: [Theme, Target, Participant, Instrument, Arg2]
  site: [Site]

attributes:
  negated: [Negation, Negated]
  speculated: [Speculation, Speculated]

# What an event does to its theme.
events:
  binds: [Binding]
  increases: [Positive_regulation, Activation, Catalysis]
  decreases: [Negative_regulation, Inactivation, Protein_catabolism, Catabolism, Degradation]
  regulates: [Regulation, Localization, Transport, Mutation, Protein_processing]
  # These stand for the theme itself: more expression of X is more X.
  activity: [Gene_expression, Transcription, Translation, Synthesis, Pathway, Planned_process]
  phosphorylates: [Phosphorylation]
  dephosphorylates: [Dephosphorylation]
  ubiquitinates: [Ubiquitination]
  acetylates: [Acetylation]
  methylates: [Methylation, DNA_methylation]
  modifies: [Protein_modification, Deubiquitination, "*ylation", Amidation, Lipidation, Oxidation, Sulfation]
  nothing: [Conversion, Dissociation]

relations:
  binds: [Complex_formation, Bind, Binds, Binds_to, Binding, interact]
  increases: [Positive_regulation, Positive_Correlation, positive_correlate, stimulate]
  decreases: [Negative_regulation, Negative_Correlation, negative_correlate, inhibit]
  regulates: [Regulation, "Regulation_of_*"]
  phosphorylates: [Catalysis_of_phosphorylation]
  dephosphorylates: [Catalysis_of_dephosphorylation]
  ubiquitinates: [Catalysis_of_ubiquitination]
  acetylates: [Catalysis_of_acetylation]
  methylates: [Catalysis_of_methylation]
  modifies: ["Catalysis_of_*", "Other_catalysis_of_*"]
  # These say nothing of who does what to whom.
  nothing: [Association, associate, Coreference, Out-of-scope]
