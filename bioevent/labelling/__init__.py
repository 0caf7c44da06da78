"""Unlabelled text: distant supervision, self-training, and the choice of documents to annotate."""
