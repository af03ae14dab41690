"""The experiments of Mathias et al. (2018)."""
