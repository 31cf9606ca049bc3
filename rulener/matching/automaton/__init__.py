"""Running patterns: an NFA, a lazy DFA that finds where rules match, and a Pike VM for what they mark."""
