"""The network: embeddings, Bi-LSTM, Tree-LSTM and heads."""
