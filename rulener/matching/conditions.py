"""Conditions on the features of one token."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple


class Condition(NamedTuple):
    """Holds when no bit of `none` is set, and each of `groups` has a bit set or a choice that holds."""

    none: int = 0
    groups: tuple[tuple[int, tuple["Condition", ...]], ...] = ()


ALWAYS = Condition()


def has(bits: int) -> Condition:
    """At least one of these bits is set."""
    return Condition(0, ((bits, ()),))


NEVER = has(0)


def lacks(bits: int) -> Condition:
    return Condition(bits)


def all_of(conditions: Iterable[Condition]) -> Condition:
    conditions = list(conditions)
    groups = tuple(dict.fromkeys(group for condition in conditions for group in condition.groups))
    return NEVER if (0, ()) in groups else Condition(reduce(or_, (c.none for c in conditions), 0), groups)


def any_of(conditions: Iterable[Condition]) -> Condition:
    bits, choices = 0, list[Condition]()
    for condition in conditions:
        if condition == ALWAYS:
            return ALWAYS
        if not condition.none and len(condition.groups) == 1:
            bits |= condition.groups[0][0]
            choices += condition.groups[0][1]
        else:
            choices.append(condition)
    return choices[0] if not bits and len(choices) == 1 else Condition(0, ((bits, tuple(choices)),))


def negation(condition: Condition) -> Condition:
    failures = (all_of([lacks(bits), *map(negation, choices)]) for bits, choices in condition.groups)
    return any_of([has(condition.none), *failures])


def bits_read(condition: Condition) -> int:
    inner = (reduce(or_, map(bits_read, choices), bits) for bits, choices in condition.groups)
    return reduce(or_, inner, condition.none)


def anchor(condition: Condition) -> int | None:
    """Bits of which one must be set for the condition to hold, if there are such. Higher bits are rarer."""
    return max((bits for bits, choices in condition.groups if not choices), default=None)


def checker(condition: Condition) -> Callable[[int], bool]:
    none = condition.none
    groups = [(bits, [checker(choice) for choice in choices]) for bits, choices in condition.groups]

    def holds(features: int) -> bool:
        if features & none:
            return False
        for bits, choices in groups:
            if not features & bits and not (choices and any(choice(features) for choice in choices)):
                return False
        return True

    return holds
