"""The pieces of a file that are redacted together, each of which knows how to be put back in its shape."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class TextField(NamedTuple):
    """A text to redact: a whole document, a cell, or a string of a JSON record."""

    text: str
    title: str = ""
    """The name of its column or key, which may say that it is a surname or a patient's number."""
    is_title: bool = False


class Record(NamedTuple):
    fields: Sequence[TextField]
    written: Callable[[list[str]], str]
    """Its part of the output, given the new text of each field."""


def text_record(text: str, before: str = "") -> Record:
    return Record([TextField(text)], lambda texts: before + texts[0])


def fixed_record(text: str) -> Record:
    return Record([], lambda _: text)
