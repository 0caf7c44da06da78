"""Named corpora, their download, and the bundled sample."""
