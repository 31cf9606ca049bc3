"""Feature templates: the features that follow from each key of a token. Stored models hold their names.

A table maps a key straight to its encoded features, which `+` joins: the sum of their weights for the CRF, and a list
of their numbers in training. So a token costs one look-up for each template.
"""

from collections.abc import Callable, Mapping
from copy import copy
from enum import Flag, auto
from typing import Any, Self

from rulener.cache import Cache
from rulener.learn.features import affix_features, outline, shape_features, word_feature
from rulener.learn.known_words import KnownWords
from rulener.matching import GLUED, SENTENCE_START, Matcher
from rulener.text.tokens import CAP

POS_REACH = 4
_MOST_KEYS = 50_000

Encoder = Callable[[list[str]], Any]


class FeatureGroup(Flag):
    """What a model may have to do without. Where it is present, finding nothing in it is a feature too."""

    FINDS = auto()
    RULE_NAMES = auto()
    LISTS = auto()
    MEMORY = auto()
    POS = auto()
    WORD = auto()


NO_GROUPS = FeatureGroup(0)


class FeatureTables:
    """`lists` and `rules` give the names by which the model knows those of the matcher; a rule may be left out."""

    def __init__(
        self,
        matcher: Matcher,
        lists: Mapping[str, list[str]],
        rules: Mapping[str, str],
        known: KnownWords,
        encode: Encoder,
    ) -> None:
        self.encode = encode
        self.has_lists = self.has_finds = True
        self._groups: dict[int, FeatureGroup] = {}
        self._empty = Cache[Any, Any](lambda _: encode([]), _MOST_KEYS)

        def table(template: Callable[[Any], list[str]], group: FeatureGroup = NO_GROUPS) -> Cache[Any, Any]:
            made = Cache[Any, Any](lambda key: encode(template(key)), _MOST_KEYS)
            self._groups[id(made)] = group
            return made

        def lists_in(bits: int) -> list[str]:
            return sorted({stored for name in matcher.lists_in(bits) for stored in lists.get(name, ())})

        def hits(side: str) -> Cache[Any, Any]:
            return table(lambda bits: [f"{side}list={name}" for name in lists_in(bits) or [""]], FeatureGroup.LISTS)

        def phrases(matches: tuple[tuple[str, int], ...]) -> list[str]:
            return sorted({f"list={name}/{position}" for position, bits in matches for name in lists_in(bits)})

        def next_to(side: str) -> Cache[Any, Any]:
            return table(
                lambda form: [
                    *_neighbour(side, form),
                    f"{side}:suffix={form[-3:]}",
                    *known.neighbour_features(side, form),
                ]
            )

        def pos(first: int) -> Cache[Any, Any]:
            return table(lambda row: [f"{first + n:+}:pos={tag}" for n, tag in enumerate(row) if tag], FeatureGroup.POS)

        self.spelling = table(lambda form: affix_features(form) + shape_features(form) + known.own_features(form))
        self.word = table(lambda form: [word_feature(form)], FeatureGroup.WORD)
        self.before, self.after = next_to("-1"), next_to("+1")
        self.second_before = table(lambda form: _neighbour("-2", form))
        self.second_after = table(lambda form: _neighbour("+2", form))
        self.cases = Cache(known.case_features, _MOST_KEYS)
        self.known_name = table(lambda tag: ["known=" + tag])
        self.setting = table(_setting)
        self.last_capital = table(_last_capital)
        self.opener = table(lambda form: [f"opener:{word_feature(form)}"])
        self.lists, self.lists_before, self.lists_after = hits(""), hits("-1:"), hits("+1:")
        self.phrases = table(phrases, FeatureGroup.LISTS)
        self.finds = table(_finds, FeatureGroup.FINDS)
        self.rule = table(
            lambda key: [f"rule={rules.get(key[1], key[1])}/{key[0][0]}"], FeatureGroup.FINDS | FeatureGroup.RULE_NAMES
        )
        self.elsewhere = table(_elsewhere, FeatureGroup.FINDS | FeatureGroup.MEMORY)
        self.memory = table(_memory, FeatureGroup.MEMORY)
        self.pos_before, self.pos_around, self.pos_after = map(pos, range(-POS_REACH, POS_REACH, 3))

    def without(self, groups: FeatureGroup) -> Self:
        """The same tables, but those of these groups give no features."""
        tables = copy(self)
        for name, table in vars(self).items():
            if groups & self._groups.get(id(table), NO_GROUPS):
                setattr(tables, name, self._empty)
        tables.has_lists, tables.has_finds = FeatureGroup.LISTS not in groups, FeatureGroup.FINDS not in groups
        return tables


def _neighbour(side: str, form: str) -> list[str]:
    return [f"{side}:{word_feature(form)}", f"{side}:outline={outline(form)}"]


def _last_capital(form: str) -> list[str]:
    return [f"last:{word_feature(form)}", f"last:suffix={form[-3:]}", f"last:prefix={form[:5]}"]


def _setting(key: tuple[int, int, int, bool, str]) -> list[str]:
    before, bits, after, is_quoted, statistics = key
    start = "first" if bits & SENTENCE_START else "later"
    capitals = "".join("X" if side & CAP else "x" for side in (before, bits, after))
    features = ["bias", f"capitals={capitals}/{start}", *statistics.split()]
    if bits & CAP:
        features += [f"{fact}/{start}" for fact in statistics.split()]
    flags = {"first": bits & SENTENCE_START, "glued": bits & GLUED, "+1:glued": after & GLUED, "quoted": is_quoted}
    return features + [name for name, holds in flags.items() if holds]


def _finds(key: tuple[str, str, str]) -> list[str]:
    before, here, after = key
    return [f"found={here}", f"-1:found={before}", f"+1:found={after}", f"found_label={here[2:]}"]


def _elsewhere(key: tuple[tuple[str, ...], str]) -> list[str]:
    others, here = key
    return [f"elsewhere={label}/{here}" for label in others or [""]]


def _memory(key: tuple[str, bool, bool, bool]) -> list[str]:
    earlier, is_small, is_inside, is_first = key
    start = "first" if is_first else "later"
    return [f"earlier={earlier}", f"here={'small' * is_small}{'inside' * is_inside}/{start}"]
