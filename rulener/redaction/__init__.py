"""Hiding what points to a person. `rulener.Redactor` is the way in."""
