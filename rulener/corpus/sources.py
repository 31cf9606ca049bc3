"""These have moved to `rulener.documents.sources`."""

from rulener.documents.sources import STANDARD_INPUT, InputFile, InputFormat, InputWarning, ReadOptions

__all__ = ["STANDARD_INPUT", "InputFile", "InputFormat", "InputWarning", "ReadOptions"]
