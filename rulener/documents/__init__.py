"""A module for each format of document, which reads its text and writes the file back with parts of that replaced.

Each has `records(source)`. Tagging takes only the text of the records; redaction also has them written. What was not
read is never written. No module is imported until a file needs it (see `formats`).
"""
