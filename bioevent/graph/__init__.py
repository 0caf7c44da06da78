"""Events as a graph over the tokens of a sentence, and back."""
