"""Finished runs: what they save for later comparison, and the table that compares them."""
