epochs: null      # by default 4 (10 if it trains alone), or more for a small corpus. 0: no tagger
size: 96          # of its Bi-LSTM, in each direction
unlabelled: null  # text in any input format, whose statistics describe names that training never showed
dictionary: null  # a text file of names, one a line
lexicon: false    # true: the names of HGNC and FamPlex are in the dictionary too
extra: []         # more corpora to learn entities from, by name or as folders
