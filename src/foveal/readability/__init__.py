"""The readability models at run time, their features and their results."""
