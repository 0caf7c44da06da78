"""The POS tagger and dependency parser that a checkpoint carries, taught by Stanza or by CoNLL-U files."""
