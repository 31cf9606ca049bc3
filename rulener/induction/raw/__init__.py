"""Induction from raw text, where all that is known comes from what the seed finds."""
