"""Predicates on the features of one token."""

from collections.abc import Iterable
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


def all_of(predicates: Iterable[Predicate]) -> Predicate:
    predicates = list(predicates)
    groups = tuple(dict.fromkeys(group for predicate in predicates for group in predicate.groups))
    return NEVER if (0, ()) in groups else Predicate(reduce(or_, (c.none for c in predicates), 0), groups)


def any_of(predicates: Iterable[Predicate]) -> Predicate:
    bits, choices = 0, list[Predicate]()
    for predicate in predicates:
        if predicate == ALWAYS:
            return ALWAYS
        if not predicate.none and len(predicate.groups) == 1:
            bits |= predicate.groups[0][0]
            choices += predicate.groups[0][1]
        else:
            choices.append(predicate)
    return choices[0] if not bits and len(choices) == 1 else Predicate(0, ((bits, tuple(choices)),))


def negation(predicate: Predicate) -> Predicate:
    failures = (all_of([lacks(bits), *map(negation, choices)]) for bits, choices in predicate.groups)
    return any_of([has(predicate.none), *failures])


def bits_read(predicate: Predicate) -> int:
    inner = (reduce(or_, map(bits_read, choices), bits) for bits, choices in predicate.groups)
    return reduce(or_, inner, predicate.none)


def holds(predicate: Predicate, features: int) -> bool:
    if features & predicate[0]:
        return False
    for bits, choices in predicate[1]:
        if not features & bits:
            for choice in choices:
                if holds(choice, features):
                    break
            else:
                return False
    return True


def deciding_bits(predicate: Predicate, certain: int, possible: int) -> int | None:
    """The bits that can still decide a predicate, where only the `possible` ones can be set; None if it must fail."""
    if certain & predicate[0]:
        return None
    deciding = predicate[0]
    for bits, choices in predicate[1]:
        if not certain & bits:
            may_hold = bool(possible & bits)
            for choice in choices:
                inner = deciding_bits(choice, certain, possible)
                if inner is not None:
                    deciding, may_hold = deciding | inner, True
            if not may_hold:
                return None
            deciding |= bits
    return deciding
