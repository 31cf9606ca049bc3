"""Abbreviations that a text defines in brackets, by the method of Schwartz and Hearst (2003)."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from rulener.induction.labels.running_text import RunningText

_SHORT_FORM = regex.compile(r"(?=.*\p{Lu})\p{L}[\p{L}\d-]{1,8}")  # as rules/shapes has it


class ShortForm(NamedTuple):
    """The short form, and the tokens that it stands for."""

    text: str
    first: int
    after: int


def find_short_forms(text: RunningText) -> Iterator[ShortForm]:
    for bracket, form in enumerate(text.forms):
        if (
            form == "("
            and text.forms[bracket + 2] in (")", ";", ",")
            and _SHORT_FORM.fullmatch(short := text.forms[bracket + 1])
        ):
            first = _long_form(text, bracket, [letter for letter in short.lower() if letter.isalnum()])
            if first is not None and short not in text.forms[first:bracket]:
                yield ShortForm(short, first, bracket)


def _long_form(text: RunningText, after: int, letters: list[str]) -> int | None:
    """The nearest token that starts with the first letter, and from which the others follow in their order."""
    for first in range(after - 1, max(0, after - 1 - min(len(letters) + 5, 2 * len(letters))), -1):
        if not (text.table.is_word[first] or text.forms[first] in ("-", "'")):
            break
        spelt = iter("".join(text.words[first:after]))
        if text.words[first].startswith(letters[0]) and all(letter in spelt for letter in letters):
            return first
    return None
