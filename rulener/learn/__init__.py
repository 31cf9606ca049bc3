"""Learning from corpora: rules by induction, and statistical models that run after the rules."""
