"""Finding the entities of text that comes without them."""
