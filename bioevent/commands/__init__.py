"""What the commands share: Hydra, the console, and errors without tracebacks."""
