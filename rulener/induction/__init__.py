"""Rule induction: from a seed and a corpus to rules worth keeping. `inducer.py` has the whole course."""
