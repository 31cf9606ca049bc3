"""The rule file: each rule's pattern, name and sentence, the lists that they share, and their examples."""
