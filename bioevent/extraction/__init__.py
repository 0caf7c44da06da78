"""Trained models at work: checkpoints, and documents in, events out."""
