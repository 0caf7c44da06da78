"""The line syntax and file layout of BioNLP standoff and brat, for `formats.folder`."""
