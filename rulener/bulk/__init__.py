"""Tagging whole corpora into files: one output on this machine, or a shard for each input on a cluster."""
