"""Functions on text, and numbers in figures."""

import re
from decimal import Decimal

from rulener.language.arithmetic import Number
from rulener.language.limits import NUMBER_DIGITS
from rulener.text.forms import spaced


def _figures(mark: str, other: str) -> re.Pattern[str]:
    # Groups have three digits, or two before the last three as in India. So `1,5` is never read as 15.
    grouped = rf"(?!0)\d{{1,3}}(?P<gap>[{other} '٬])(?:(?:\d{{3}}(?P=gap))*|(?:\d\d(?P=gap))*)\d{{3}}"
    fraction = rf"(?:[{mark}٫](?P<fraction>\d+))?"
    return re.compile(rf"(?P<sign>[-+−–]?) ?(?P<whole>{grouped}|\d*){fraction}(?P<power>[eE][-+]?\d{{1,3}})?")


_FIGURES = {".": _figures(".", ","), ",": _figures(",", ".")}
_FULL_WIDTH = str.maketrans("．，＋－", ".,+-")


def as_text(value: str | Number) -> str:
    return value if isinstance(value, str) else format(value, "f" if isinstance(value, Decimal) else "")


def number(text: str | Number, mark: str = ".") -> Number | None:
    """The number that the text spells in figures, with that decimal mark."""
    if not isinstance(text, str):
        return text if type(text) in (int, Decimal) else None
    if len(text) > 2 * NUMBER_DIGITS:
        return None
    if text.isdecimal():
        return int(text)
    whole, _, fraction = text.partition(mark)
    if whole.isdecimal() and fraction.isdecimal() and mark in _FIGURES:
        return Decimal(f"{whole}.{fraction}")
    found = _FIGURES[mark].fullmatch(text) or _FIGURES[mark].fullmatch(spaced(text).translate(_FULL_WIDTH))
    if not found or not (found["whole"] or found["fraction"]):
        return None
    sign, whole, gap, fraction, power = found.groups("")
    return Decimal(f"{'' if sign in '+' else '-'}{whole.replace(gap, '')}.{fraction}{power}")


def check_number(text: object, mark: object = None) -> None:
    if mark not in (None, *_FIGURES):
        raise ValueError('the decimal mark is "." or ","')


def lower(text: str | Number) -> str:
    """The text in small letters."""
    return as_text(text).lower()


def upper(text: str | Number) -> str:
    """The text in capitals."""
    return as_text(text).upper()


def letters(text: str) -> str | None:
    """The first run of letters in the text."""
    found = re.search(r"[^\W\d_]+", text)
    return found[0] if found else None


def digits(text: str | Number, run: int | None = None) -> str:
    """Only the digits of the text, as 0 to 9; or only one run of them, counted from 1."""
    if run is not None:
        text = dict(enumerate(re.findall(r"\d+", as_text(text)), 1))[run]
    found = "".join(filter(str.isdecimal, as_text(text)))
    return found if found.isascii() else "".join(str(int(digit)) for digit in found)


def length(text: str | Number) -> int:
    """The number of characters in the text."""
    return len(as_text(text))


def lookup(pairs: str, key: str | Number) -> str | bool | None:
    """The value of a key in a text such as `a=1|b=2`; true for a key without one."""
    _, found, rest = f"|{pairs}".partition(f"|{as_text(key)}=")
    return (rest.partition("|")[0] or True) if found else None
