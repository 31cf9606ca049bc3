"""Where labels come from: a corpus's gold, or, in raw text, what the seed finds and what is like it."""
