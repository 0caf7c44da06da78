# @package _global_
# For a GPU: BiomedBERT, which learnt its vocabulary and weights from PubMed alone, fine-tuned.
model:
  transformer: microsoft/BiomedNLP-BiomedBERT-base-uncased-abstract-fulltext
training:
  transformer_learning_rate: 3.0e-5
