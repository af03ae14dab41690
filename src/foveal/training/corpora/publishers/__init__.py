"""Corpora in the layouts that their publishers release them in."""
