"""One module for each file format. `registry` picks the reader, and `inputs` and `outputs` are the way in."""
