"""rulener inside other tools."""
