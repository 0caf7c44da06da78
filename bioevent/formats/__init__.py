"""One module for each file format. `registry` picks the reader, and `inputs` reads any path."""
