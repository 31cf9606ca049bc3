"""A module for each file format. None is imported until a file needs it."""
