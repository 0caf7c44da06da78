# @package _global_
# Fine-tunes BiomedBERT, which learnt its vocabulary and weights from PubMed abstracts and PMC full texts.
model:
  transformer: microsoft/BiomedNLP-BiomedBERT-base-uncased-abstract-fulltext
training:
  transformer_learning_rate: 3.0e-5
