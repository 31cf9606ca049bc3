"""Compared forms: what counts as the same text."""

import re
from collections.abc import Callable, Sequence
from typing import Literal
from unicodedata import is_normalized, normalize

import regex

SKIPPED = (
    "\u00ad\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufeff"
)
WHITE_SPACE = "".join(c for c in map(chr, range(0x3001)) if c.isspace())
UNSEEN = WHITE_SPACE + SKIPPED
PLAIN_MARKS = {"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "\u2010": "-", "\u2011": "-"}

Fold = Callable[[str], str]

_REPLACEMENTS = PLAIN_MARKS | dict.fromkeys(SKIPPED, "")
_REPLACED = re.compile(f"[{''.join(_REPLACEMENTS)}]")
_COMBINING = regex.compile(r"\p{M}+")
_HEAP_OF_MARKS = regex.compile(r"(\p{M}{100})")
_PUNCTUATION = regex.compile(r"([^\p{L}\p{N}\p{M}\s\x1c-\x1f]\p{M}*)")
_ASCII_PUNCTUATION = re.compile(r"([^a-zA-Z0-9\t-\r\x1c- ])")


def _normalized(form: Literal["NFC", "NFD"], text: str) -> str:
    if len(text) < 500 or is_normalized(form, text):
        return normalize(form, text)
    # Python sorts a heap of combining marks in quadratic time.
    return "".join(normalize(form, piece) for piece in _HEAP_OF_MARKS.split(text))


def _replacement(found: re.Match[str]) -> str:
    return _REPLACEMENTS[found[0]]


def compared(text: str) -> str:
    """The text in NFC, with plain quotes and hyphens and without invisible characters."""
    if text.isascii():
        return text
    return _normalized("NFC", text if text.isalnum() else _REPLACED.sub(_replacement, text))


def spaced(text: str) -> str:
    """The compared form, with one space for each run of white space and none at the ends."""
    return " ".join(compared(text).split())


def without_case(text: str) -> str:
    return text.lower() if text.isascii() else _normalized("NFC", text.casefold())


def without_accents(text: str) -> str:
    return text if text.isascii() else _normalized("NFC", _COMBINING.sub("", _normalized("NFD", text)))


def folding(ignore_case: bool, ignore_accents: bool) -> Fold:
    if ignore_case and ignore_accents:
        return lambda text: without_accents(without_case(text))
    return without_case if ignore_case else without_accents if ignore_accents else str


def _apart(text: str) -> str:
    return " ".join((_ASCII_PUNCTUATION if text.isascii() else _PUNCTUATION).split(text))


def spelling(text: str) -> str:
    """A `spaced` text's words and marks, one space apart: `K.Th.` and `K. Th.` are both `K . Th .`."""
    if text.isalnum() or text.replace(" ", "").isalnum():
        return text
    return " ".join(_apart(text).split())


def spellings(names: Sequence[str], fold: Fold) -> list[str]:
    """The spelling of each name. Working on all of them as one text is several times faster."""
    if not names:
        return []
    text = "\n".join(names)
    if text.count("\n") >= len(names):
        text = "\n".join(name.replace("\n", " ") for name in names)
    keys = map(" ".join, map(str.split, _apart(fold(compared(text))).split("\n")))
    return [name if name == key else key for name, key in zip(names, keys, strict=True)]  # Equal ones share memory.
