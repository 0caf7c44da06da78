"""Prediction in bulk: any input to any output, in chunks, resumable, on one machine or on Dask."""
