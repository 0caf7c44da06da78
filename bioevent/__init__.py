"""Joint biomedical event extraction with a Bi-LSTM and a bidirectional Tree-LSTM."""
