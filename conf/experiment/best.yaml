# @package _global_
# The most accurate recipe for GE11 without a transformer: an ensemble that learns from three more corpora.
event_type: all
extra: [ge13, cg13, pc13]
ensemble: 3
training:
  min_epochs: 10
