"""Fitting a model with Lightning, and the runs built around that."""
