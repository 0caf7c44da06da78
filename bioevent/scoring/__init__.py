"""The matching rules of the official scorers, their counts and reports."""
