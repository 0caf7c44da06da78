"""Word2vec: training vectors, and the table that a model keeps."""
