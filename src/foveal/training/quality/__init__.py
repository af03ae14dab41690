"""Fitting the shipped rating model, and a lab's own."""
