package: null       # Stanza's English package; by default the checkpoint's, or craft
conllu: true        # use NAME.conllu in place of the parser, where it stands beside NAME.txt
allow_other: false  # run a model on another parser's labels
