"""Fitting a grammar to treebanks, and scoring its trees."""
