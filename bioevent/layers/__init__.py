"""Embeddings, Bi-LSTM, Tree-LSTM, pair encoders and the transformer. They know no task."""
