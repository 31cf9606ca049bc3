"""Tools for the rule writer, as data: examples, warnings, searches and explanations. Printing is for `cli`."""
