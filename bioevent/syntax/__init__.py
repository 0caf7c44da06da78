"""Tokens, sentences and dependency trees."""
