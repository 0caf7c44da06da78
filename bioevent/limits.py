"""Bounds on input and output, each far above what the shared-task corpora need."""

# Refused beyond these.
MAX_DOCUMENT_CHARACTERS = 2_000_000
MAX_DOCUMENT_ANNOTATIONS = 100_000
MAX_NESTING = 32

# Longer sentences are split: parsing takes memory quadratic in their length.
MAX_SENTENCE_TOKENS = 300

# Past these, only the most confident are kept.
MAX_TRIGGER_ARGUMENTS = 64
MAX_TRIGGER_EVENTS = 128
