"""Finding the entries of lists in a text."""
