"""Where tokens begin and end, where their seams are, and the shapes that they can have."""

import re
from functools import cache
from unicodedata import category

import regex

from rulener.cache import Cache
from rulener.text.forms import BROKEN_WORD, PLAIN_MARKS, SKIPPED, UNSPACED, compared, is_one_run, spaced

CAP, LOWER, UPPER, WORD, NUMBER, PUNCT = (1 << n for n in range(6))
SHAPES = {"Cap": CAP, "Lower": LOWER, "Upper": UPPER, "Word": WORD, "Number": NUMBER, "Punct": PUNCT}
SHAPES["Any"] = WORD | NUMBER | PUNCT | (OTHER := 1 << 6)

# A token's flags are its shapes and these.
GLUED = 1 << 7  # It touches the token before it.
STOP_MARK = 1 << 8  # It can end a sentence.
BLANK = 1 << 9  # It stands for a blank line, or for the end of the text.
SEAM = 1 << 10  # It is a piece of a token, and not the first.
LETTERS = 1 << 11  # It is known to be letters alone, of a script with spaces.

MOST_PIECES = 64
_SMALL_WORD = LOWER | WORD


def _token_expression(capital: str, small: str, other: str, mark: str, alone: str) -> str:
    first, rest = f"[{capital}{small}{other}]", f"[{capital}{small}{other}{mark}]*+"
    joined = (
        f"[{capital}]{rest}[-'](?=[{capital}{other}])",
        f"[{small}]{rest}[-'](?=[{small}{other}])",
        f"[{other}]{rest}[-'](?={first})",
        rf"{first}{rest}(?<=\d)[.,:](?=\d)",
    )
    leading_dot = rf"(?:(?<![{capital}{small}{other}{alone}]{mark and mark + '*'})\.(?=\d))?"
    marks = f"[{mark}]*" if mark else ""
    # Logs and JSON have line breaks written out. In `C:\new` and `CORP\nancy`, the letter starts a word.
    escape = rf"""(?:(?<=[,.;!?"'>)])|(?<=\\[nrt]))\\[nrt]{marks}|\\[nrt](?=[{capital}]|\\[nrt])"""
    word = f"{leading_dot}(?:{'|'.join(joined)})*+{first}{rest}"
    return (f"{alone}{marks}|" if alone else "") + f"{word}|{escape}|[^ ]{marks}"


@cache
def _token() -> regex.Pattern[str]:
    """It is slow to compile, and many texts do without."""
    other = rf"[[\p{{Lm}}\p{{Lo}}\p{{N}}]--{UNSPACED}]"
    return regex.compile(_token_expression(r"\p{Lu}\p{Lt}", r"\p{Ll}", other, r"\p{M}", UNSPACED), regex.V1)


_ASCII_TOKEN = re.compile(_token_expression("A-Z", "a-z", "0-9", "", ""))
_SEAM = regex.compile(r"(?=[-'])|(?<=[-'])|(?=\p{L})(?<=(?<![\p{L}\p{N}\p{M}])\d++)")
_JOINER_SEAM = re.compile(r"(?=[-'])|(?<=[-'])")
_DIGIT = re.compile(r"\d")
_MAY_HAVE_SEAM = re.compile(r"[-']|\d[^\W\d]")
_NUMBER = re.compile(r"\.?\d+(?:[.,:]\d+)*")
_LETTER = regex.compile(r"\p{L}")
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_CASES = {"Lu": CAP, "Lt": CAP, "Ll": LOWER}
_case_of = Cache[str, int](lambda character: _CASES.get(category(character), 0))
_plain_character = Cache[str, str](lambda character: character if character.isalpha() else compared(character))


def cut(text: str) -> list[str]:
    """The tokens of a text that is in its compared form and has no white space but spaces."""
    return (_ASCII_TOKEN if text.isascii() else _token()).findall(text)


def cut_chunk(chunk: str) -> tuple[list[str], list[int]]:
    """The compared forms of the tokens in a text without white space, broken words apart, and where each starts."""
    plain = chunk
    if not chunk.isascii():
        for mark, replacement in PLAIN_MARKS.items():
            plain = plain.replace(mark, replacement)
    if plain.isprintable() and compared(plain) == plain:
        forms, starts, start = cut(plain), [], 0
        for form in forms:
            starts.append(start)
            start += len(form)
        return forms, starts
    aligned, kept = _aligned(chunk, "")
    tokens = list(_token().finditer(aligned))
    return [compared(token[0]) for token in tokens], [kept[token.start()] for token in tokens]


def may_have_seams(form: str) -> bool:
    return len(form) > 1 and not form.isalpha() and form[0] not in "-'" and _MAY_HAVE_SEAM.search(form) is not None


def is_one_piece(text: str) -> bool:
    """Whether a string or an entry is one token without seams."""
    return text.isdecimal() or (is_one_run(text) and not text[0].isdecimal())


def pieces(token: str) -> tuple[list[str], list[int]]:
    """The compared forms of the pieces of a token as it is written, and where each starts.

    A word that is broken at a line's end has its seam at the hyphen. A token of too many pieces stays whole.
    """
    aligned, kept = _aligned(token, "-")
    seams = _SEAM if _DIGIT.search(aligned) else _JOINER_SEAM
    starts = [0, *[seam.start() for seam in seams.finditer(aligned) if seam.start()]]
    if len(starts) > MOST_PIECES:
        return [spaced(token)], [0]
    ends = [*starts[1:], len(aligned)]
    return [compared(aligned[start:end]) for start, end in zip(starts, ends, strict=True)], [kept[at] for at in starts]


def _aligned(text: str, at_break: str) -> tuple[str, list[int]]:
    """A character for each visible one, and where it stood. Composing accents here would lose the offsets."""
    if text.isprintable() and compared(text) == text:
        return text, list(range(len(text)))
    characters = list(text)
    for found in BROKEN_WORD.finditer(text):
        characters[found.start() : found.end()] = [at_break * (found[0][0] != "\u00ad")] + [""] * (len(found[0]) - 1)
    kept = [at for at, character in enumerate(characters) if character not in SKIPPED]
    plain = [_plain_character[characters[at]] for at in kept]
    return "".join([one if len(one) == 1 else characters[at] for at, one in zip(kept, plain, strict=True)]), kept


def shape(form: str) -> int:
    """The bits of `SHAPES` that a token has."""
    if form and (form[0].isalpha() or (not form.isdecimal() and form[0] != "\\" and _LETTER.search(form))):
        return word_shape(form)
    if form.isdecimal() or _NUMBER.fullmatch(form):
        return NUMBER
    return OTHER if _LETTER_OR_DIGIT.search(form) and form[0] != "\\" else PUNCT


def word_shape(form: str) -> int:
    """The shape of a token that has a letter."""
    first = form[0]
    if "a" <= first <= "z":
        return _SMALL_WORD
    return (CAP if "A" <= first <= "Z" else _case_of[first]) | (WORD | UPPER if form.isupper() else WORD)
