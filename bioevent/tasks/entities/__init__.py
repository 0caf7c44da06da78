"""The entity tagger, for text that comes without entities."""
