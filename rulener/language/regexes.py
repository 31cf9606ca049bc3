"""Users' regular expressions: compiling them, and what can be told from their source."""

import re
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from math import inf, prod
from string import digits, punctuation
from typing import NamedTuple
from unicodedata import normalize

import regex

from rulener.errors import RuleError
from rulener.language import limits, syntax
from rulener.text.forms import PLAIN_MARKS

_PIECE = re.compile(
    r"\\[pPN]\{[^}]*\}|\\[pP].|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]"
    r"|\((?:\?(?:<?[=!]|[:>|]|P?<\w+>))?|(?:[?*+]|\{\d+,?\d*\}|\{,\d+\})[?+]?|.",
    re.DOTALL,
)
_REPEAT = re.compile(r"[?*+]|\{(?=[\d,])(\d*)(?:,(\d*))?\}")
_PLAIN = str.maketrans({mark: re.escape(plain) for mark, plain in PLAIN_MARKS.items()})
_SPACES = {" ", "\\ ", "\\s", "\\n", "\\t", "[ ]", "[\\s]"}
_AT_SIGNS = {"@", "\\@", "[@]"}
_ASSERTIONS = {"^", "$", "\\A", "\\Z", "\\z", "\\b", "\\B", "\\m", "\\M"}


_SHORT_TEXT = 64
_HARMLESS_WAYS = 300_000
_EXOTIC = re.compile(
    r"\(\?[a-zV01-]*[rx]|\(\?(<[=!]|[&R+(\d]|-\d|P[=>&])|\(\*|\\[XKGgR1-9]|(?<![pPN])\{[^}]*[eids]\s*[<}]"
)


class _Demands(NamedTuple):
    """What every match holds; the size with repeats written out; the most ways to be tried on a short text."""

    space: bool = False
    at_sign: bool = False
    length: int = 0
    size: int = 0
    ways: float = 1


def _bounds(piece: str) -> tuple[int, float]:
    """The fewest and the most turns of a repeat."""
    repeat = _REPEAT.match(piece)
    assert repeat
    least = 1 if repeat[0] == "+" else int((repeat[1] or "0")[:20])
    if repeat[2]:
        return least, int(repeat[2][:20])
    return least, 1 if repeat[0] == "?" else least if repeat[2] is None and repeat[1] else inf


def _repeated(item: _Demands, piece: str) -> _Demands:
    least, most = _bounds(piece)
    most = min(most, _SHORT_TEXT)
    ways = min(item.ways, 1e4) ** most * (max(0, most - least) + 1) if item.ways < 1e4 else inf
    if not least:
        return _Demands(size=item.size, ways=ways)
    return item._replace(length=item.length * least, size=item.size * (least + 1), ways=ways)


def _demands(pieces: Iterator[str], depth: int = 0) -> _Demands:
    if depth > limits.NESTING:
        raise regex.error(f"it nests more than {limits.NESTING} deep")
    choices: list[list[_Demands]] = [[]]
    for piece in pieces:
        items = choices[-1]
        if piece == ")" and depth:
            break
        if piece == "|":
            choices.append([])
        elif piece[0] == "(":
            group = _demands(pieces, depth + 1)
            items.append(_Demands(size=group.size, ways=group.ways) if piece[-1] in "=!" else group)
        elif items and _REPEAT.match(piece):
            items.append(_repeated(items.pop(), piece))
        else:
            items.append(_Demands(piece in _SPACES, piece in _AT_SIGNS, piece not in _ASSERTIONS, 1))
    return _Demands(
        all(any(item.space for item in items) for items in choices),
        all(any(item.at_sign for item in items) for items in choices),
        min(sum(item.length for item in items) for items in choices),
        sum(item.size for items in choices for item in items),
        sum(prod(float(item.ways) for item in items) for items in choices),
    )


@lru_cache(maxsize=4096)
def _demands_of(source: str) -> _Demands:
    return _demands(iter(_PIECE.findall(source)))


@lru_cache(maxsize=4096)
def _compile(source: str, ignore_case: bool, flags: int = 0) -> regex.Pattern[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return regex.compile(normalize("NFC", source).translate(_PLAIN), flags | regex.IGNORECASE * ignore_case)


def compiled(expression: syntax.Expression) -> regex.Pattern[str]:
    return _compile(expression.source, expression.ignore_case)


def _is_possessive(piece: str) -> bool:
    return _REPEAT.match(piece) is not None and piece[1:].endswith("+")


def _without_look_behinds(source: str) -> list[str]:
    """The pieces of an expression that matches as much, or more. In a negative or atomic group it could match less."""
    pieces, kept, depth = _PIECE.findall(source), [], 0
    if any(piece in ("(?!", "(?>") or _is_possessive(piece) for piece in pieces):
        return pieces
    for piece in pieces:
        if depth or piece in ("(?<=", "(?<!"):
            depth += (piece[0] == "(") - (piece == ")")
            kept += [] if depth else ["(?:", ")"]
        else:
            kept.append(piece)
    return kept


def for_beginnings(expression: syntax.Expression) -> regex.Pattern[str] | None:
    """An expression whose partial match finds every beginning of a match, or None if that cannot be had.

    Where a text is cut short, `\\b` and `$` would decide on its end; there they ask for more text instead.
    """
    pieces = _without_look_behinds(expression.source)
    if _EXOTIC.search("".join(pieces)):
        return None
    patient = (rf"(?:\Z[\s\S]|{piece})" if piece in _ASSERTIONS - {"^", "\\A"} else piece for piece in pieces)
    try:
        return _compile("".join(patient), expression.ignore_case)
    except regex.error:
        return None


def _mirrored(pieces: Iterator[str]) -> str:
    choices: list[list[str]] = [[]]
    for piece in pieces:
        if piece == ")":
            break
        if piece == "|":
            choices.append([])
        elif _REPEAT.match(piece) and choices[-1]:
            choices[-1][-1] += piece
        elif piece[0] == "(":
            choices[-1].append(f"(?:{_mirrored(pieces)})")
        else:  # In brackets, a mark cannot join its new neighbour.
            choices[-1].append(piece if piece.isalpha() or len(piece) > 1 else f"(?:{piece})")
    return "|".join("".join(reversed(items)) for items in choices)


def for_endings(expression: syntax.Expression) -> regex.Pattern[str] | None:
    """An expression whose partial match finds every ending of a match, spelt backwards, or None if that cannot be had.

    A partial match with `regex.REVERSE` would miss some, such as the `an` of `/.+(mann?|son)/`.
    """
    pieces = _PIECE.findall(source := normalize("NFC", expression.source))
    if _EXOTIC.search(source) or re.search(r"\(\?[^:]|\\[xuUL0]", source):
        return None
    if any(piece in _ASSERTIONS or _is_possessive(piece) for piece in pieces):
        return None
    try:
        return _compile(_mirrored(iter(pieces)), expression.ignore_case)
    except regex.error:
        return None


@lru_cache(maxsize=4096)
def for_longest(expression: syntax.Expression) -> regex.Pattern[str]:
    """An expression whose match at the start of a longer text is the longest, however lazy the original is."""
    source = "".join(piece for piece in _PIECE.findall(expression.source) if piece not in ("$", "\\Z", "\\z"))
    try:  # Trying every path is slow, and only a choice or a lazy repeat is likely to stop short.
        return _compile(source, expression.ignore_case, regex.POSIX if re.search(r"\||[?*+}]\?", source) else 0)
    except regex.error:
        return compiled(expression)


def for_characters(expression: syntax.Expression) -> regex.Pattern[str] | None:
    """An expression that matches every character that a match can hold, or None if that cannot be had."""
    pieces = _without_look_behinds(normalize("NFC", expression.source))
    if _EXOTIC.search(source := "".join(pieces)) or re.search(r"\(\?[^:=!>]|\\[xuUL0]", source):
        return None
    tests = {piece for piece in pieces if piece[0] not in "()|" and not _REPEAT.match(piece)} - _ASSERTIONS
    try:
        return _compile("|".join(sorted(tests)), expression.ignore_case)
    except regex.error:
        return None


class Outline(NamedTuple):
    """Every match holds one of the `literals`, if there are any, and at most so many `spaces`."""

    literals: frozenset[str] = frozenset()
    spaces: float = 0


def _plain_character(piece: str) -> str | None:
    """The character that a piece stands for, if it is just one."""
    if len(piece) == 2 and piece[0] == "\\":
        return piece[1] if piece[1] in punctuation + " " else None
    return piece if len(piece) == 1 and piece not in ".^$(" else None


def _characters(piece: str) -> frozenset[str]:
    """Those of a class, if they are few and plain to see."""
    if piece in ("\\d", "[0-9]"):
        return frozenset(digits)
    return frozenset(piece[1:-1] if re.fullmatch(r"\[[^]\\^\[-]+]", piece) else "")


def _rarest(options: list[frozenset[str]]) -> frozenset[str]:
    usable = [texts for texts in options if texts and all(map(str.strip, texts))]
    return min(usable, key=lambda texts: sum(map(guessed_frequency, texts)), default=frozenset())


def guessed_frequency(text: str) -> float:
    """It knows no language: each character makes a text about four times as rare."""
    return 0.25 ** len(text.strip())


def _outline(pieces: deque[str], start: str) -> Outline:
    """Takes the pieces up to the end of their group. `start` is a space where that begins the expression."""
    choices = []
    options, run, spaces = list[frozenset[str]](), start, 0.0
    while True:
        piece = pieces.popleft() if pieces else ")"
        if piece in "|)":
            choices.append(Outline(_rarest([*options, frozenset([run])]), spaces))
            if piece == ")":
                break
            options, run, spaces = [], start, 0.0
            continue
        if piece[0] == "(":
            item = _outline(pieces, start if run == start and not options else "")
            item = item._replace(literals=frozenset()) if piece[-1] in "=!" else item
        else:
            item = Outline(_characters(piece), _compile(piece, False).fullmatch(" ") is not None)
        least, most = _bounds(pieces.popleft()) if pieces and _REPEAT.match(pieces[0]) else (1, 1)
        spaces += item.spaces and most and item.spaces * most
        character = _plain_character(piece) if least else None
        run += character or ""
        if character is None or most != 1:
            options += [frozenset([run]), item.literals if least else frozenset()]
            run = ""
    every = [choice.literals for choice in choices]
    return Outline(frozenset().union(*every if all(every) else ()), max(choice.spaces for choice in choices))


def outline(expression: syntax.Expression) -> Outline:
    """A literal that starts with a space stands at the start of a word."""
    pieces = _PIECE.findall(source := normalize("NFC", expression.source))
    is_odd = any(piece in ("{", "[", "\\") for piece in pieces) or any(map(_is_repeated_twice, pairwise(pieces)))
    found = Outline(spaces=inf)
    if not (is_odd or _EXOTIC.search(source) or re.search(r"\(\?(?![:=!>]|P?<\w)|\\[xuULN0]", source)):
        with suppress(regex.error):
            found = _outline(deque(pieces), " ")
    return found if expression.spans_tokens else found._replace(spaces=0)


def _is_repeated_twice(pair: tuple[str, str]) -> bool:
    return all(map(_REPEAT.match, pair))


def harmless_length(expression: syntax.Expression) -> int:
    """The length of text up to which the expression is sure to be quick, and so needs no clock."""
    is_harmless = _demands_of(expression.source).ways <= _HARMLESS_WAYS and not _EXOTIC.search(expression.source)
    return _SHORT_TEXT if is_harmless else 0


def mark_that_splits(expression: syntax.Expression) -> str | None:
    """A character that the expression needs in a token where no token has it, such as the `%` of `/\\d+%/`."""
    pieces = _PIECE.findall(expression.source)
    if expression.spans_tokens or "|" in pieces or _demands_of(expression.source).length < 2:
        return None
    depth = 0
    for number, (piece, following) in enumerate(pairwise([*pieces, ""])):
        depth += (piece[0] == "(") - (piece == ")")
        literal = piece[1:] if piece[0] == "\\" else piece.strip(".^$?*+{)")
        if not depth and len(literal) == 1 and literal in punctuation and not _REPEAT.match(following):
            joins_words = literal in ".,:-'" and (number > 0 or literal == ".") and number < len(pieces) - 1
            if not joins_words and not _EXOTIC.search(expression.source):
                return literal
    return None


def check(expression: syntax.Expression) -> None:
    """Raise RuleError for an expression that does not compile or can never match."""
    try:
        demands = _demands_of(expression.source)
        if demands.size > limits.EXPRESSION_STEPS:
            raise regex.error(f"its repeats multiply to more than {limits.EXPRESSION_STEPS:,} steps")
        pattern = compiled(expression)
    except Exception as error:  # Besides its own error, regex raises ValueError, KeyError and others on odd input.
        raise RuleError(f"bad regular expression: {error}", expression.place) from None
    if expression.spans_tokens or pattern.flags & regex.VERBOSE:
        return
    if demands.space or (demands.at_sign and demands.length > 1 and not pattern.fullmatch("@")):
        needed = "a space" if demands.space else "an @"
        advice = f"write /{expression.source}/t to match text across tokens"
        raise RuleError(
            f"this expression tests one token, and no token has {needed} inside; {advice}", expression.place
        )
