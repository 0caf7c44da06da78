"""HTML pages that need no server or network: the viewer, and the report of a training run."""
