"""Numbers in figures, in words or in both. docs/packs/values.md says which columns the list of words has."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from rulener.language.arithmetic import ARITHMETIC, Number
from rulener.language.functions.basic import number
from rulener.language.functions.vocabulary import LETTERS, Meaning, WordValues, vocabulary
from rulener.language.ruleset import NameList

_FIGURES = r"\d+ ?[/⁄] ?\d+|[¼-¾⅐-⅞]|(?:^,|(?<![^\W\d])\.)?\d+(?:[.,:']\d+| \d{3}(?!\d))*(?:[eE]-?\d+|\^-?\d\d?(?!\d))?"
_SIGN_OR_CODE = re.compile(rf"([-−–])|{LETTERS}(?=\d)")


class Morpheme(NamedTuple):
    kind: str  # "number", "factor", "denominator", "fraction", or an entry's role
    value: Fraction = Fraction(0)


class Term(NamedTuple):
    """One of the numbers that are added up: 2,300,005 in words has three."""

    value: Fraction
    factor: Fraction | None = None
    follows_and: bool = False


def amount(text: str, words: NameList) -> Number | None:
    """The number that the text spells in figures, in the list's words, or in both."""
    if text.isdecimal():
        return number(text)
    return _as_number(_value(list(_morphemes(text, vocabulary(words)))))


def amount_before(text: str, end: str, words: NameList) -> Number | None:
    """The amount at the start of a range, which may share the scale of its end: 10 in `10-12 million`."""
    start, last = (list(_morphemes(one, vocabulary(words))) for one in (text, end))
    least, most = _value(start), _value(last)
    while last and last[-1].kind == "factor" and abs(least * last[-1].value) < abs(most):
        least *= last.pop().value
    return _as_number(least)


def _as_number(value: Fraction) -> Number | None:
    quotient: Number | None = ARITHMETIC["/"](value.numerator, value.denominator)
    return quotient


def _morphemes(text: str, known: WordValues) -> Iterator[Morpheme]:
    if opening := _SIGN_OR_CODE.match(text):
        text = text[opening.end() :]
        if opening[1]:
            yield Morpheme("minus")
    for word in known.words(text, _FIGURES):
        yield from [_figures(word, known)] if isinstance(word, str) else _entries(word)


def _entries(word: list[Meaning]) -> list[Morpheme]:
    """Units and tens that share a word make one number, with or without an "and" between them."""
    if not word:
        raise ValueError("a word without a value")
    found: list[Morpheme] = []
    for at, meaning in enumerate(word):
        kind = next((kind for kind in ("number", "factor", "denominator") if kind in meaning), None)
        if kind == "number" and found and found[-1].kind == kind:
            found[-1] = Morpheme(kind, found[-1].value + Fraction(meaning[kind]))
        elif kind:
            found.append(Morpheme(kind, Fraction(meaning[kind])))
        elif meaning["role"] == "denominator ending":
            found = [Morpheme("denominator", _value(found))]
        elif len(word) == 1 or any("denominator" in after for after in word[at + 1 : at + 3]):
            found.append(Morpheme(str(meaning["role"])))
    return found


def _figures(text: str, known: WordValues) -> Morpheme:
    if "/" in text or "⁄" in text:
        return Morpheme("fraction", Fraction(*map(int, re.findall(r"\d+", text))))
    if "^" in text:
        base, _, exponent = text.partition("^")
        return Morpheme("number", _figures(base, known).value ** int(exponent))
    if text.isnumeric() and not text.isdecimal():
        return Morpheme("fraction", Fraction(unicodedata.numeric(text)).limit_denominator(10))
    readings = {mark: value for mark in ".," if (value := number(text, mark)) is not None}
    # Where 1,250 can be read both ways, only the language's own decimal mark settles it.
    usual = {value for mark, value in readings.items() if mark in known.meanings}
    (value,) = usual or set(readings.values())
    return Morpheme("number", Fraction(value))


def _value(morphemes: list[Morpheme]) -> Fraction:
    if morphemes[0].kind == "minus":
        return -_value(morphemes[1:])
    terms: list[Term] = []
    before = ""
    for kind, value in _with_decimals(morphemes):
        if kind == "link" or (kind == "number" and before == "denominator"):  # the "a" of "half a million"
            continue
        if kind == "number" and before == "number" and 10 <= terms[-1].value < 100 and 10 <= value < 100:
            terms[-1] = Term(terms[-1].value * 100 + value)  # a year, read as two pairs of digits
        elif kind in ("number", "fraction"):
            terms.append(Term(value, follows_and=before == "and"))
        elif kind == "factor":
            _multiply(terms, value, before)
        elif kind == "denominator":
            terms.append(Term(_numerator(terms, before) / value))
        before = kind
    if before == "denominator" and len(terms) > 1 and (factor := terms[-2].factor) and factor != 100:
        terms[-1] = Term(terms[-1].value * factor)  # "a million and a half"
    if any(term.factor and after.value >= term.factor for term, after in pairwise(terms)):
        raise ValueError("two numbers")
    return sum((term.value for term in terms), Fraction(0))


def _with_decimals(morphemes: list[Morpheme]) -> list[Morpheme]:
    """With the words after "point" as one fraction. They may be digits, "seven one", or numbers, "seventy-one"."""
    kinds = [morpheme.kind for morpheme in morphemes]
    if "point" not in kinds:
        return morphemes
    point, end = kinds.index("point"), len(kinds)
    if "denominator" in kinds[point:]:  # Spanish "con" stands before decimals and before fractions.
        return [*morphemes[:point], Morpheme("and"), *morphemes[point + 1 :]]
    while kinds[end - 1] == "factor":
        end -= 1
    numbers: list[list[Morpheme]] = []
    for before, morpheme in pairwise(morphemes[point:end]):
        if not numbers or (before.kind == morpheme.kind == "number" and not _fills(morpheme.value, before.value)):
            numbers.append([])
        numbers[-1].append(morpheme)
    decimals = Fraction("." + "".join(str(_value(words)) for words in numbers))
    return [*morphemes[:point], Morpheme("fraction", decimals), *morphemes[end:]]


def _fills(value: Fraction, larger: Fraction) -> bool:
    """Whether the value takes the place of the last zeros of the larger one, as in "seventy one"."""
    return 0 < value < larger and not larger % 10 ** len(str(value))


def _multiply(terms: list[Term], factor: Fraction, before: str) -> None:
    """A word such as "thousand" multiplies all since the last larger one."""
    taken = []
    while terms and ((terms[-1].factor or 0) < factor or (terms[-1].factor == factor and before == "factor")):
        taken.append(terms.pop().value)
    terms.append(Term(sum(taken, Fraction(0)) * factor if taken else factor, factor))


def _numerator(terms: list[Term], before: str) -> Fraction:
    """Take all since the last "and" off the terms."""
    if before == "and" or not terms:
        return Fraction(1)
    taken = [terms.pop()]
    while terms and not taken[-1].follows_and:
        taken.append(terms.pop())
    return sum((term.value for term in taken), Fraction(0))
