"""This has moved to `rulener.documents.fields`."""

from rulener.documents.fields import TextField

__all__ = ["TextField"]
