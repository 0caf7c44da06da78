"""Gene and family identifiers: from the names in a text to HGNC and FamPlex."""
