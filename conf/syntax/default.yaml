# The POS tagger and parser that learn from Stanza's trees, and are saved with the model.
epochs: null  # by default 5, or more for a small corpus
size: 96      # of its Bi-LSTM, in each direction
