"""One folder for each thing that a model finds: its targets, and its `forward`, `loss` and `decode`."""
