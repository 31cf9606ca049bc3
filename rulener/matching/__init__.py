"""From a rule set and a text to entities: list look-up, the automata, memory and conflicts."""
