epochs: null      # by default as many as make training.steps, from 10 to training.max_epochs. 0: no tagger
size: 128         # of its Bi-LSTM, in each direction
unlabelled: null  # text in any input format, whose statistics describe names that training never showed
dictionary: null  # a text file of names, one a line
