epochs: null             # by default as many as make this many steps, within these bounds:
steps: 1500
min_epochs: 12
max_epochs: 50
type_epochs: 1           # that a one-type model then spends on its own type
other_types_weight: 0.2  # of the other types' labels in those epochs
extra_weight: 1.0        # of the labels of the corpora in extra=
batch_tokens: 1280       # per device
learning_rate: 0.005     # Adam's, at its peak; it falls linearly to zero
transformer_learning_rate: 0.0  # 0 leaves a transformer frozen
l2: 1.0e-6
adversarial_noise: 2.5   # its L2 norm over a sentence; it comes in every second step, at 1.4 times this
clip: 5.0                # the gradient's norm
averaging: 0.996         # the decay of the running average of the parameters
validations: 3           # how often to log devel scores, which choose nothing
