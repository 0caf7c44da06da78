"""Named corpora, their downloads and splits, and the bundled sample."""
