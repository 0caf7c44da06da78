"""Relations between entities, and the attributes of entities."""
