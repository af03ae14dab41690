"""One module for each tracker's files. Each has `recognises(source)` and `read(source)`."""
