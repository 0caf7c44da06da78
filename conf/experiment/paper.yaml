# @package _global_
# The recipe of Yu et al. (2020): each model sees its own type's labels only, every word
# is a candidate argument, and the Tree-LSTM runs over each pair's shortest path.
event_type: each
model:
  architecture: paper
  lstm_size: 160
  dropout: 0.3
  word_dropout: 0.0
  name_dropout: 0.0
  trigger_threshold: 0.5
  argument_threshold: 0.5
tagger:
  epochs: 0
training:
  steps: 2000
  min_epochs: 8
  batch_tokens: 640
  learning_rate: 0.003
  weight_decay: 0.01
  averaging: 0.998
  adversarial_noise: 0.0
