epochs: 10        # at least; a small corpus gets more, as under training. 0 trains no tagger
size: 128         # of its Bi-LSTM, in each direction
unlabelled: null  # text in any input format, whose statistics describe names that training never showed
dictionary: null  # a text file of names, one a line
