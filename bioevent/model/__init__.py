"""The network that joins the tasks, its checkpoint, and the `Extractor` that predicts with it."""
