"""Automatic labels for unlabelled text: distant supervision and self-training."""
