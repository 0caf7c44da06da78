"""HTML pages that need no server or network: the viewer, a run's report, and the network of interactions."""
