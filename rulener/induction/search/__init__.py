"""The search for rules: lists of names and words first, and then rules that mend what those get wrong."""
