# @package _global_
# The most accurate recipe without a transformer: a larger ensemble that learns from every event corpus.
event_type: all
extra: [ge11, ge13, cg13, pc13, epi11, id11, exhaustive-ptm]  # The target itself is passed over.
ensemble: 4
training:
  weight_decay: 0.1  # It acts at every step, and there are several times as many.
  target_steps: 600
