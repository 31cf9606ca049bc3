"""Cutting text into tokens, and the shapes that a token can have."""

import re
from string import punctuation
from unicodedata import category

import regex

from rulener.cache import Cache
from rulener.text.forms import SKIPPED, compared

CAP, LOWER, UPPER, WORD, NUMBER, PUNCT = (1 << n for n in range(6))
SHAPES = {"Cap": CAP, "Lower": LOWER, "Upper": UPPER, "Word": WORD, "Number": NUMBER, "Punct": PUNCT}
SHAPES["Any"] = WORD | NUMBER | PUNCT | (OTHER := 1 << 6)


def _token_expression(capital: str, small: str, other: str, mark: str) -> str:
    first, rest = f"[{capital}{small}{other}]", f"[{capital}{small}{other}{mark}]*+"
    joined = (
        f"[{capital}]{rest}[-'](?=[{capital}{other}])",
        f"[{small}]{rest}[-'](?=[{small}{other}])",
        f"[{other}]{rest}[-'](?={first})",
        rf"{first}{rest}(?<=\d)[.,:](?=\d)",
    )
    return f"(?:{'|'.join(joined)})*+{first}{rest}|[^ ]" + (f"[{mark}]*" if mark else "")


_TOKEN = regex.compile(_token_expression(r"\p{Lu}\p{Lt}", r"\p{Ll}", r"\p{Lm}\p{Lo}\p{N}", r"\p{M}"))
_ASCII_TOKEN = re.compile(_token_expression("A-Z", "a-z", "0-9", ""))
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_LETTER = regex.compile(r"\p{L}")
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_CASES = {"Lu": CAP, "Lt": CAP, "Ll": LOWER}
_case_of = Cache[str, int](lambda character: _CASES.get(category(character), 0))
_plain_character = Cache[str, str](lambda character: character if character.isalpha() else compared(character))


def cut(text: str) -> list[str]:
    """The tokens of a text that is in its compared form and has no white space but spaces."""
    return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)


def cut_chunk(chunk: str) -> tuple[list[str], list[int]]:
    """The compared forms of the tokens in a text without white space, and how many characters each takes up."""
    if (word := chunk[:-1]).isalnum() and chunk[-1] in punctuation:  # by far the most common case
        return [compared(word), chunk[-1]], [len(word), 1]
    if compared(chunk) == chunk:
        forms = cut(chunk)
        return forms, list(map(len, forms))
    kept = [index for index, character in enumerate(chunk) if character not in SKIPPED]
    if not kept:
        return [], []
    # One character for each one kept: composing accents across the chunk would lose the offsets.
    aligned = "".join(plain if len(plain := _plain_character[chunk[i]]) == 1 else chunk[i] for i in kept)
    tokens = list(_TOKEN.finditer(aligned))
    starts = [0, *(kept[token.start()] for token in tokens[1:]), len(chunk)]
    return [compared(token[0]) for token in tokens], [starts[i + 1] - starts[i] for i in range(len(tokens))]


def shape(form: str) -> int:
    """The bits of `SHAPES` that a token has."""
    if form.isalpha() or _LETTER.search(form):
        return _case_of[form[0]] | (WORD | UPPER if form.isupper() else WORD)
    if _NUMBER.fullmatch(form):
        return NUMBER
    return OTHER if _LETTER_OR_DIGIT.search(form) else PUNCT
