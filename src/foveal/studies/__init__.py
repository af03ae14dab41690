"""The experiments of the two papers, with their tables and figures."""
