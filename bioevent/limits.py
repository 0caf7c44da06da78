"""Bounds on input and output, each far above what the shared-task corpora need."""

# Refused beyond these.
MAX_DOCUMENT_CHARACTERS = 2_000_000
MAX_DOCUMENT_ANNOTATIONS = 100_000
MAX_NESTING = 32

# Longer sentences are split: parsing takes memory quadratic in their length.
MAX_SENTENCE_TOKENS = 300

# A trigger keeps its most confident arguments, and no more than so many of their combinations.
MAX_TRIGGER_ARGUMENTS = 64
MAX_TRIGGER_EVENTS = 128
