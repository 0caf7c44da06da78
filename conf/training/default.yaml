epochs: null             # by default as many as make this many steps, within these bounds:
steps: 1500
min_epochs: 11
max_epochs: 50
target_steps: 300        # that a model with extra= then spends on its own corpus alone, in 3 to 20 epochs
type_epochs: 1           # that a one-type model then spends on its own type
other_types_weight: 0.2  # of the other types' labels in those epochs
extra_weight: 1.0        # of the labels of the corpora in extra=
batch_tokens: 1280       # per device; word pieces if a transformer is fine-tuned
learning_rate: 0.007     # Adam's, at its peak; it falls linearly to zero
transformer_learning_rate: 0.0  # 0 leaves a transformer frozen
weight_decay: 0.3        # each step shrinks the weights by this times the learning rate
adversarial_noise: 3.0   # its L2 norm over a sentence's embeddings
clip: 5.0                # the gradient's norm
averaging: 0.996         # the decay of the running average of the parameters
validations: 3           # how many times a run logs devel scores, which choose nothing
