"""The rule language: from source files to a checked rule set."""
