"""Tagging on many cores or machines, with the results of tagging on one."""
