"""Tokens, sentences, dependency trees and word vectors."""
