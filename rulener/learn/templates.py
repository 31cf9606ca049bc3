"""The features behind each of a token's keys (see `clues`). Stored models hold their names, so none may change."""

from collections.abc import Callable, Collection
from enum import Flag, auto
from functools import cache
from typing import Any, NamedTuple, TypeVar

from rulener.cache import Cache
from rulener.learn.features import affix_features, outline, shape_features, word_feature
from rulener.matching import GLUED, SENTENCE_START, Matcher
from rulener.text.tokens import CAP

T = TypeVar("T")
POS_REACH = 4


class FeatureGroup(Flag):
    """What a model may have to do without. Where it is present, finding nothing in it is a feature too."""

    FINDS = auto()
    RULE_NAMES = auto()
    LISTS = auto()
    MEMORY = auto()
    POS = auto()
    WORD = auto()


class Slot(NamedTuple):
    features: Callable[[Any], list[str]]
    needs: FeatureGroup = FeatureGroup(0)


def digests(
    matcher: Matcher, lists: Collection[str], digest: Callable[[list[str]], T]
) -> Callable[[FeatureGroup], list[Cache[Any, T]]]:
    """Given the evidence to leave out, a table for each slot: from a key to the digest of its features."""
    nothing = digest([])

    def table(slot: Slot) -> Cache[Any, T]:
        return Cache(lambda key: nothing if key is None else digest(slot.features(key)), 50_000)

    tables = [(table(slot), slot.needs) for slot in _slots(matcher, frozenset(lists))]
    empty = Cache[Any, T](lambda _: nothing, 50_000)
    return cache(lambda left_out: [empty if needs & left_out else table for table, needs in tables])


def _slots(matcher: Matcher, known_lists: frozenset[str]) -> list[Slot]:
    def lists_in(bits: int) -> list[str]:
        return sorted(known_lists.intersection(matcher.lists_in(bits)))

    def lists(side: str) -> Slot:
        return Slot(lambda bits: [f"{side}list={name}" for name in lists_in(bits) or [""]], FeatureGroup.LISTS)

    def phrases(hits: tuple[tuple[str, int], ...]) -> list[str]:
        return sorted({f"list={name}/{place}" for place, bits in hits for name in lists_in(bits)})

    def tags(first: int) -> Slot:
        return Slot(lambda row: [f"{first + n:+}:pos={tag}" for n, tag in enumerate(row) if tag], FeatureGroup.POS)

    return [
        Slot(lambda form: affix_features(form) + shape_features(form)),
        Slot(lambda form: [word_feature(form)], FeatureGroup.WORD),
        Slot(lambda form: [f"-1:{word_feature(form)}", f"-1:outline={outline(form)}", f"-1:suffix={form[-3:]}"]),
        Slot(lambda form: [f"+1:{word_feature(form)}", f"+1:outline={outline(form)}", f"+1:suffix={form[-3:]}"]),
        Slot(lambda form: [f"-2:{word_feature(form)}", f"-2:outline={outline(form)}"]),
        Slot(lambda form: [f"+2:{word_feature(form)}", f"+2:outline={outline(form)}"]),
        Slot(_setting),
        Slot(lambda form: [f"last:{word_feature(form)}", f"last:suffix={form[-3:]}", f"last:prefix={form[:5]}"]),
        Slot(lambda form: [f"opener:{word_feature(form)}"]),
        lists(""),
        lists("-1:"),
        lists("+1:"),
        Slot(phrases, FeatureGroup.LISTS),
        Slot(_finds, FeatureGroup.FINDS),
        Slot(lambda key: [f"rule={key[1]}/{key[0]}"], FeatureGroup.FINDS | FeatureGroup.RULE_NAMES),
        Slot(
            lambda key: [f"elsewhere={label}/{key[1]}" for label in key[0] or [""]],
            FeatureGroup.FINDS | FeatureGroup.MEMORY,
        ),
        Slot(_memory, FeatureGroup.MEMORY),
        *map(tags, range(-POS_REACH, POS_REACH, 3)),
    ]


def _setting(key: tuple[int, int, int, bool, str]) -> list[str]:
    before, bits, after, is_quoted, known = key
    start = "first" if bits & SENTENCE_START else "later"
    capitals = "".join("X" if side & CAP else "x" for side in (before, bits, after))
    features = ["bias", f"capitals={capitals}/{start}", *known.split()]
    if bits & CAP:
        features += [f"{fact}/{start}" for fact in known.split()]
    flags = {"first": bits & SENTENCE_START, "glued": bits & GLUED, "+1:glued": after & GLUED, "quoted": is_quoted}
    return features + [name for name, holds in flags.items() if holds]


def _finds(key: tuple[str, str, str]) -> list[str]:
    before, here, after = key
    return [f"found={here}", f"-1:found={before}", f"+1:found={after}", f"found_label={here[2:]}"]


def _memory(key: tuple[str, bool, bool, bool]) -> list[str]:
    earlier, is_small, is_inside, is_first = key
    start = "first" if is_first else "later"
    return [f"earlier={earlier}", f"here={'small' * is_small}{'inside' * is_inside}/{start}"]
