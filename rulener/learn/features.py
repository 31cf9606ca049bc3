"""What can be said of a word, for induction and the classifiers alike.

A feature is a string, `kind` or `kind=value`. Stored models hold these strings, so none may change its meaning.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from unicodedata import category

import regex

from rulener.cache import Cache
from rulener.language.syntax import quote
from rulener.matching import SENTENCE_START, Analysis
from rulener.text.forms import without_case
from rulener.text.tokens import CAP, LOWER, SHAPES, shape

PREFIX_LENGTHS = (2, 3, 4, 6)
SUFFIX_LENGTHS = (1, 2, 3, 4, 5)
LONG = 10

_SHAPE_NAMES = {name: bit for name, bit in SHAPES.items() if name != "Any"}
_INSIDE = {
    "digit": regex.compile(r".*\d.*"),
    "inner_capital": regex.compile(r".+\p{Lu}.*"),
    "inner_mark": regex.compile(r".+[-'.,:].+"),
    "roman": regex.compile(r"[IVXLCDM]+"),
}
_OUTLINE_CLASSES = {"X": r"[\p{Lu}\p{Lt}]", "x": r"\p{Ll}", "a": r"[\p{Lm}\p{Lo}\p{M}]", "9": r"\p{N}"}
_CLASS_OF_CATEGORY = {"Lu": "X", "Lt": "X", "Ll": "x", "L": "a", "M": "a", "N": "9"}


def _class_of(code: int) -> str:
    kind = category(chr(code))
    return _CLASS_OF_CATEGORY.get(kind) or _CLASS_OF_CATEGORY.get(kind[0]) or chr(code)


_classes = Cache(_class_of)
_without_repeats = Cache[str, str](lambda classes: "".join(name for name, _ in groupby(classes)), 10_000)
_shape_names = Cache[int, list[str]](lambda bits: [name for name, bit in _SHAPE_NAMES.items() if bits & bit])


def outline(form: str) -> str:
    """A word's runs of capitals (X), small letters (x), other letters (a) and digits (9): `F-16` is `X-9`."""
    if form.isascii() and form.isalpha() and form[1:].islower():
        return "x" if form.islower() else "Xx"
    return _without_repeats[form.translate(_classes)]


def word_feature(form: str) -> str:
    return "word=" + without_case(form)


def affix_features(form: str) -> list[str]:
    """Beginnings and endings, in the word's own case. An ending stands in for a grammatical case."""
    length = len(form)
    prefixes = ["prefix=" + form[:n] for n in PREFIX_LENGTHS if n < length]
    return prefixes + ["suffix=" + form[-n:] for n in SUFFIX_LENGTHS if n < length]


def shape_features(form: str, drawn: str | None = None) -> list[str]:
    """Kind of first letter, outline, length, and a digit, capital or mark inside; Arabic and Roman numerals."""
    drawn = drawn or outline(form)
    features = [*_shape_names[shape(form)], "outline=" + drawn, f"length={min(len(form), LONG)}"]
    if drawn != "x" and (drawn != "Xx" or not form[1].islower()):
        features += [name for name, expression in _INSIDE.items() if expression.fullmatch(form)]
    return features


def rule_test(feature: str) -> str:
    """The test, in the rule language, of a word feature, of `list=NAME` or of `pos=TAG`."""
    kind, _, value = feature.partition("=")
    if kind == "word":
        return quote(value) + "i"
    if kind == "prefix":
        return f"/{_literal(value)}.+/"
    if kind == "suffix":
        return f"/.+{_literal(value)}/"
    if kind == "outline":
        return "/" + "".join((_OUTLINE_CLASSES.get(name) or _literal(name)) + "+" for name in value) + "/"
    if kind == "length":
        return f"/.{{{value}{',' if int(value) == LONG else ''}}}/"
    if kind == "list":
        return "@" + value
    if kind == "pos":
        return "pos=" + (value if value.isascii() and value.isalpha() else quote(value))
    if kind in _INSIDE:
        return f"/{_INSIDE[kind].pattern}/"
    if kind in _SHAPE_NAMES:
        return kind
    raise ValueError(f"no rule can test {feature!r}")


def _literal(text: str) -> str:
    return "".join(
        regex.escape(character).replace("/", r"\/") if character.isprintable() else f"\\U{ord(character):08x}"
        for character in text
    )


@dataclass
class CaseCounts:
    """How a corpus writes each word, by its case-folded form. A sentence's first capital says nothing of a name."""

    small: Counter[str] = field(default_factory=Counter)
    capital_inside: Counter[str] = field(default_factory=Counter)
    capital_first: Counter[str] = field(default_factory=Counter)

    def add(self, document: Analysis, tokens: Iterable[int] | None = None) -> None:
        """Count a document that was read with its sentences, or some of its tokens."""
        for token in range(len(document.forms)) if tokens is None else tokens:
            bits = document.features[token]
            if bits & (LOWER | CAP):
                capitals = self.capital_first if bits & SENTENCE_START else self.capital_inside
                (capitals if bits & CAP else self.small)[without_case(document.forms[token])] += 1

    def small_share(self, form: str) -> float | None:
        """Near 1 for a common word and near 0 for a name; None if only ever first in a sentence, or unseen."""
        word = without_case(form)
        telling = self.small[word] + self.capital_inside[word]
        return self.small[word] / telling if telling else None

    def features(self, form: str) -> list[str]:
        """How often the word is small against capitalised, and capitalised in mid-sentence. No rule tests these."""
        word = without_case(form)
        small, inside = self.small[word], self.capital_inside[word]
        return [f"small={_band(small, inside + self.capital_first[word])}", f"inside={_band(inside, small)}"]


def _band(count: int, others: int) -> str:
    if not count:
        return "never" if others else "unseen"
    if not others:
        return "always" if count > 2 else "once"
    return "mostly" if count > 4 * others else "often" if 4 * count > others else "seldom"
