"""Conditions on the features of one token."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple


class Predicate(NamedTuple):
    """Holds when no bit of `none` is set, and each of `groups` has a bit set or a choice that holds."""

    none: int = 0
    groups: tuple[tuple[int, tuple["Predicate", ...]], ...] = ()


ALWAYS = Predicate()


def has(bits: int) -> Predicate:
    """At least one of these bits is set."""
    return Predicate(0, ((bits, ()),))


NEVER = has(0)


def lacks(bits: int) -> Predicate:
    return Predicate(bits)


def all_of(conditions: Iterable[Predicate]) -> Predicate:
    conditions = list(conditions)
    groups = tuple(dict.fromkeys(group for condition in conditions for group in condition.groups))
    return NEVER if (0, ()) in groups else Predicate(reduce(or_, (c.none for c in conditions), 0), groups)


def any_of(conditions: Iterable[Predicate]) -> Predicate:
    bits, choices = 0, list[Predicate]()
    for condition in conditions:
        if condition == ALWAYS:
            return ALWAYS
        if not condition.none and len(condition.groups) == 1:
            bits |= condition.groups[0][0]
            choices += condition.groups[0][1]
        else:
            choices.append(condition)
    return choices[0] if not bits and len(choices) == 1 else Predicate(0, ((bits, tuple(choices)),))


def negation(condition: Predicate) -> Predicate:
    failures = (all_of([lacks(bits), *map(negation, choices)]) for bits, choices in condition.groups)
    return any_of([has(condition.none), *failures])


def bits_read(condition: Predicate) -> int:
    inner = (reduce(or_, map(bits_read, choices), bits) for bits, choices in condition.groups)
    return reduce(or_, inner, condition.none)


def anchor(condition: Predicate) -> int | None:
    """Bits of which one must be set for the condition to hold, if there are such. Higher bits are rarer."""
    return max((bits for bits, choices in condition.groups if not choices), default=None)


def checker(condition: Predicate) -> Callable[[int], bool]:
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
