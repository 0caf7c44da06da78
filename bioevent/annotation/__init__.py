"""Documents and their annotations, and the schema that a corpus follows."""
