"""Corpus loaders, networks, fitting and export. Most of it needs the `train` extra."""
