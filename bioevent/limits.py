"""Bounds on input and output, each far above what the shared-task corpora need."""

# Refused beyond these.
MAX_DOCUMENT_CHARACTERS = 2_000_000
MAX_DOCUMENT_ANNOTATIONS = 100_000
MAX_NESTING = 32
MAX_FACTS_BYTES = 100_000_000

# Documents are predicted in chunks of this much text: enough to batch well, while memory stays flat.
CHUNK_CHARACTERS = 100_000
CHUNK_RECORDS = 1000

# What one page of the viewer holds, gold and predictions together.
MAX_PAGE_CHARACTERS = 5_000_000
MAX_PAGE_ANNOTATIONS = 250_000
# What the page of interactions holds, and how many sentences it shows for, and against, one of them.
MAX_NETWORK_STATEMENTS = 200_000
MAX_NETWORK_CHARACTERS = 40_000_000
MAX_EDGE_SENTENCES = 100

# Longer sentences are split: parsing takes memory quadratic in their length.
MAX_SENTENCE_TOKENS = 300

# The tagger finds no longer entity.
MAX_ENTITY_TOKENS = 20
# A relation's two mentions are at most so many sentences apart.
MAX_RELATION_REACH = 4

# A trigger keeps its most confident arguments, and no more than so many of their combinations.
MAX_TRIGGER_ARGUMENTS = 64
MAX_TRIGGER_EVENTS = 128
# Nested lists multiply. A sentence keeps its most confident events: ten times what any shared task's has.
MAX_SENTENCE_EVENTS = 300
