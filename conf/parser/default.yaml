package: null       # Stanza's English package. Training: craft by default. Prediction: in place of the model's parser
conllu: true        # use NAME.conllu in place of the parser, where it stands beside NAME.txt
allow_other: false  # run a model on another parser's labels
