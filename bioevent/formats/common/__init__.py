"""What the readers share: opening files, building documents and validating them."""
