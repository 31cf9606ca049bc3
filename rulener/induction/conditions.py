"""What a learned rule may ask of a candidate, and how that is written in the rule language."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from rulener.learn.features import affix_features, rule_test, shape_features, word_feature


class Position(IntEnum):
    """Where a condition looks."""

    SECOND_BEFORE = 0
    BEFORE = 1
    FIRST = 2
    LAST = 3
    AFTER = 4
    SECOND_AFTER = 5
    APPOSITION = 6
    ABBREVIATION = 7
    OPENING = 8
    CLOSING = 9
    WHOLE = 10
    MIDDLE = 11


WITHIN = (Position.FIRST, Position.MIDDLE, Position.LAST)
INSIDE = (Position.FIRST, Position.LAST, Position.WHOLE)
OPENS, GOES_ON, CLOSES, UNCOMMON = "opens=yes", "opens=no", "closes", "uncommon"
ANY_ENTITY = "entity=_"
FORMS = ("one_word", "two_words", "compound", "long_name")

KINDS = {
    Position.SECOND_BEFORE: {"word", "entity", "pos"},
    Position.BEFORE: {"word", "entity", "pos", "list", "Number", "suffix4"},
    Position.FIRST: {
        "word",
        "pos",
        "list",
        "Upper",
        "digit",
        "inner_capital",
        "inner_mark",
        "prefix4",
        "length",
        UNCOMMON,
    },
    Position.LAST: {"word", "pos", "list", "Upper", "suffix2", "suffix3", "suffix4", "suffix5", UNCOMMON},
    Position.AFTER: {"word", "entity", "pos", "list", "Number", "Lower", "suffix4"},
    Position.SECOND_AFTER: {"word", "entity", "pos", "Number"},
    Position.APPOSITION: {"word"},
    Position.ABBREVIATION: {"word"},
    Position.OPENING: {"opens"},
    Position.CLOSING: {CLOSES},
    Position.WHOLE: {"form", "entity"},
    Position.MIDDLE: set(),
}


class Condition(NamedTuple):
    position: Position
    feature: str
    is_negated: bool = False

    @property
    def kind(self) -> str:
        """Conditions of one kind on one position exclude each other, if they are lexical."""
        return kind_of(self.feature)

    @property
    def value(self) -> str:
        return self.feature.partition("=")[2]

    @property
    def is_lexical(self) -> bool:
        """Whether rules that differ only here fold into one."""
        return self.feature.startswith(("word=", "prefix=", "suffix="))


def kind_of(feature: str) -> str:
    kind, _, value = feature.partition("=")
    return f"{kind}{len(value)}" if kind in ("prefix", "suffix") else kind


def form_features(form: str) -> list[str]:
    """The features of a token's own text. A string in a rule would also match a hyphenated word cut another way."""
    features = shape_features(form) + [one for one in affix_features(form) if one.partition("=")[2].isalpha()]
    is_mark = len(form) == 1 and form.isprintable() and form not in ".!?…"
    return [word_feature(form), *features] if form.isalnum() or is_mark else features


def pattern(
    label: str, conditions: Iterable[Condition], prefix: str, folded: tuple[Position, str] | None = None
) -> str:
    """The rule's pattern. `folded` is one more test, already written; `prefix` is that of the shared macros."""
    tests: dict[Position, list[str]] = {folded[0]: [folded[1]]} if folded else {}
    for condition in sorted(conditions):
        if (
            condition.feature != ANY_ENTITY or condition.position not in tests
        ):  # it sorts after a label, which says more
            tests.setdefault(condition.position, []).append(_test(condition, prefix))
    at = {
        position: own[0] if folded and own == [folded[1]] else _together(position, own)
        for position, own in tests.items()
    }
    for far, near in ((Position.SECOND_BEFORE, Position.BEFORE), (Position.SECOND_AFTER, Position.AFTER)):
        if far in at:
            at.setdefault(near, "Any")
    inside = [
        f"(?= {at[Position.FIRST]})" if Position.FIRST in at else "",
        at.get(Position.WHOLE, f"{prefix}name"),
        f"(?<= {at[Position.LAST]})" if Position.LAST in at else "",
    ]
    pieces = [
        at.get(Position.SECOND_BEFORE),
        at.get(Position.BEFORE),
        f"(?<= {at[Position.ABBREVIATION]})" if Position.ABBREVIATION in at else "",
        at.get(Position.OPENING),
        f"{label}({' '.join(filter(None, inside))})",
        at.get(Position.CLOSING),
        f"(?= {prefix}apposition {at[Position.APPOSITION]} (?! {prefix}content_word))"
        if Position.APPOSITION in at
        else "",
        at.get(Position.AFTER),
        at.get(Position.SECOND_AFTER),
    ]
    return " ".join(filter(None, pieces))


def _together(position: Position, tests: list[str]) -> str:
    # Outside [ ], a neighbour's <LOC> or @list would stand for a whole phrase, and move the words beyond it.
    is_plain = len(tests) == 1 and (position is Position.WHOLE or not tests[0].startswith(("!", "<", "@")))
    return tests[0] if is_plain else f"[{' & '.join(tests)}]"


def _test(condition: Condition, prefix: str) -> str:
    match condition.kind:
        case "opens":
            return "^" if condition.feature == OPENS else "(?! ^)"
        case "closes":
            return "$"
        case "uncommon":
            return f"!@{prefix}common_word"
        case "form":
            return prefix + condition.value
        case "entity":
            return f"<{condition.value}>"
    return written_test(condition.feature)


def written_test(feature: str) -> str:
    test = rule_test(feature)
    return test.removesuffix("i") if feature.startswith("word=") and feature[5:].upper() == feature[5:] else test
