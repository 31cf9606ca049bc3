"""Compared forms: what counts as the same text."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal
from unicodedata import is_normalized, normalize

import regex

SKIPPED = (
    "\u00ad\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufeff"
)
WHITE_SPACE = "".join(c for c in map(chr, range(0x3001)) if c.isspace())
UNSEEN = WHITE_SPACE + SKIPPED
LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
HYPHENS = "-\u00ad\u2010\u2011"
PLAIN_MARKS = {"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "\u2010": "-", "\u2011": "-"}

UNSPACED = (
    r"[[\p{L}\p{Nl}]&&[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
    r"\u3006\u3031-\u3035\u30fc\uff70\uff9e\uff9f]]"
)
"""The letters of scripts that are written without spaces, for `regex.V1`."""

BROKEN_WORD = regex.compile(rf"(?<=\p{{Ll}}\p{{M}}*)[{HYPHENS}][ \t]*(?:\r\n|[{LINE_BREAKS}])[ \t]*(?=\p{{Ll}})")
"""The hyphen and line break in a word that is broken at a line's end."""

Fold = Callable[[str], str]

_LIGATURES = {ligature: normalize("NFKC", ligature) for ligature in "Ĳĳﬀﬁﬂﬃﬄﬅﬆﬓﬔﬕﬖﬗ"}
_REPLACEMENTS = PLAIN_MARKS | _LIGATURES | dict.fromkeys(SKIPPED, "")
_REPLACED = re.compile(f"[{''.join(_REPLACEMENTS)}]")
_COMBINING = regex.compile(r"\p{M}+")
_HEAP_OF_MARKS = regex.compile(r"(\p{M}{100})")
_PAST_ALPHABETS = re.compile("[^\0-\u0dff]")
# Most texts need neither of these, and they are slow to compile.
_unspaced = cache(lambda: regex.compile(UNSPACED, regex.V1))
_on_its_own = cache(lambda: regex.compile(rf"([[^\p{{L}}\p{{N}}\p{{M}}\s\x1c-\x1f]{UNSPACED}]\p{{M}}*)", regex.V1))
_MOST_BREAKS_TRIED = 3


def _normalized(form: Literal["NFC", "NFD"], text: str) -> str:
    if len(text) < 500 or is_normalized(form, text):
        return normalize(form, text)
    # Python sorts a heap of combining marks in quadratic time.
    return "".join([normalize(form, piece) for piece in _HEAP_OF_MARKS.split(text)])


def _replacement(found: re.Match[str]) -> str:
    return _REPLACEMENTS[found[0]]


def _is_plain(text: str) -> bool:
    """Whether a text has only Latin, Greek and Cyrillic characters that are compared as they stand."""
    if text.isascii():
        return True
    for character in text:
        if character > "\xac" and not (
            "\xad" < character < "\u0132" or "\u0133" < character < "\u0300" or "\u0390" <= character < "\u0483"
        ):
            return False
    return True


def compared(text: str) -> str:
    """The text in NFC, with plain quotes and hyphens, and without ligatures and invisible characters."""
    if _is_plain(text):
        return text
    return _normalized("NFC", _REPLACED.sub(_replacement, text))


def spaced(text: str) -> str:
    """The compared form, with one space for each run of white space and none at the ends. Broken words are joined."""
    if is_one_run(text):
        return compared(text)
    if not text.isprintable():
        text = BROKEN_WORD.sub("", text)
    return " ".join(compared(text).split())


def readings(text: str) -> list[str]:
    """The `spaced` text and, if it has words that are broken at a line's end, the same with their hyphens."""
    if text.isprintable():
        return [spaced(text)]
    parts = BROKEN_WORD.split(text, _MOST_BREAKS_TRIED)
    texts = parts[:1]
    for part in parts[1:]:
        texts = [start + hyphen + part for start in texts for hyphen in ("", "-")]
    return [spaced(one) for one in texts]


def is_one_run(text: str) -> bool:
    """Whether a text is letters and digits with no token's end among them."""
    if not text.isalnum():
        return False
    return not has_unspaced(text)


def is_plain_word(text: str) -> bool:
    """Whether a text is Latin, Greek or Cyrillic letters in their compared form, as most new words are."""
    return text.isalpha() and _is_plain(text)


def has_unspaced(text: str) -> bool:
    """Whether a text has a letter of a script without spaces."""
    if text.isascii() or (len(text) < 50 and _is_plain(text)):
        return False
    found = _PAST_ALPHABETS.search(text)
    return found is not None and _unspaced().search(text, found.start()) is not None


def without_case(text: str) -> str:
    """Unicode's case folding. Stored models hold words in this form."""
    return text.lower() if text.isascii() else _normalized("NFC", text.casefold())


def ignoring_case(text: str) -> str:
    """The form that `ignore case` compares: case folding, with one i for the dotted and the dotless."""
    if text.isascii():
        return text.lower()
    folded = text.casefold().replace("ı", "i")
    return folded if _is_plain(folded) else _normalized("NFC", folded.replace("i\u0307", "i"))


def without_accents(text: str) -> str:
    return text if text.isascii() else _normalized("NFC", _COMBINING.sub("", _normalized("NFD", text)))


def _without_case_and_accents(text: str) -> str:
    return without_accents(ignoring_case(text))


FOLDS: list[Fold] = [str, ignoring_case, without_accents, _without_case_and_accents]


def fold_number(ignore_case: bool, ignore_accents: bool) -> int:
    return ignore_case + 2 * ignore_accents


def folding(ignore_case: bool, ignore_accents: bool) -> Fold:
    return FOLDS[fold_number(ignore_case, ignore_accents)]


def spelling(text: str) -> str:
    """A `spaced` text's words and marks, one space apart: `K.Th.` and `K. Th.` are both `K . Th .`."""
    if not _is_plain(text):
        return " ".join(" ".join(_on_its_own().split(text)).split())
    if text.isalnum():
        return text
    parts, start = [], 0
    for at, character in enumerate(text):
        if not character.isalnum():
            if start < at:
                parts.append(text[start:at])
            if not character.isspace():
                parts.append(character)
            start = at + 1
    if start < len(text):
        parts.append(text[start:])
    return " ".join(parts)


def spellings(names: Sequence[str], fold: Fold) -> list[str]:
    keys = []
    for name in names:
        is_plain = _is_plain(name)
        key = name if is_plain else compared(name)
        if fold is not str:
            key = fold(key)
        if not ((is_plain and key.isalnum()) or _is_spelled(key)):
            key = spelling(key)
        keys.append(name if key == name else key)  # Equal ones share memory.
    return keys


def _is_spelled(text: str) -> bool:
    """Whether a text is runs of letters and digits, one space apart."""
    return is_one_run(text.replace(" ", "")) and text[0] != " " and text[-1] != " " and "  " not in text
