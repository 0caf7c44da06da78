architecture: default  # or paper; docs/method.md sets them side by side
tag_size: 32           # the POS, spelling and type embeddings
lstm_size: 96          # each direction
lstm_layers: 1
tree_size: 96
pair_size: 128
dropout: 0.2
word_dropout: 0.1      # of a token's whole word vector, tag or spelling
name_dropout: 0.5      # of an entity's word vector, which leaves only its type
trigger_threshold: 0.25
argument_threshold: 0.4
relation_threshold: 0.15  # chosen on held-out parts of e3c, ade and regulatome train
transformer: null      # a hub name or a folder: an encoder whose states join the embeddings
