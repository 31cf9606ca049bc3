"""Feature templates: the features that follow from each key of a token. Stored models hold their names.

A table maps a key straight to its encoded features, which `+` joins: the sum of their weights for the CRF, and a list
of their numbers in training. So a token costs one look-up for each template.
"""

from collections.abc import Callable, Mapping
from enum import Flag, auto
from typing import Any

from rulener.cache import Cache
from rulener.learn.features import word_feature
from rulener.learn.known_words import KnownWords
from rulener.learn.word_templates import MOST_KEYS, Encoder, WordTemplates
from rulener.matching import GLUED, SENTENCE_START, Matcher
from rulener.text.tokens import CAP

POS_REACH = 4

Table = Cache[Any, Any]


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
        lacking: FeatureGroup = NO_GROUPS,
        whole: "FeatureTables | None" = None,
    ) -> None:
        self._arguments = matcher, lists, rules, known, encode
        self.encode = encode
        self.words: WordTemplates = whole.words if whole else WordTemplates(known, encode)
        self.has_lists, self.has_finds = FeatureGroup.LISTS not in lacking, FeatureGroup.FINDS not in lacking
        self.has_identity = FeatureGroup.WORD not in lacking
        self._made: list[Table] = []

        def table(template: Callable[[Any], list[str]], group: FeatureGroup = NO_GROUPS) -> Table:
            if group & lacking:
                self._made.append(Cache(lambda _: encode([]), MOST_KEYS))
            elif whole:
                self._made.append(whole._made[len(self._made)])
            else:
                self._made.append(Cache(lambda key: encode(template(key)), MOST_KEYS))
            return self._made[-1]

        def lists_in(bits: int) -> list[str]:
            return sorted({stored for name in matcher.lists_in(bits) for stored in lists.get(name, ())})

        def hits(side: str) -> Table:
            return table(lambda bits: [f"{side}list={name}" for name in lists_in(bits) or [""]], FeatureGroup.LISTS)

        def phrases(matches: tuple[tuple[str, int], ...]) -> list[str]:
            return sorted({f"list={name}/{position}" for position, bits in matches for name in lists_in(bits)})

        def pos(first: int) -> Table:
            return table(lambda row: [f"{first + n:+}:pos={tag}" for n, tag in enumerate(row) if tag], FeatureGroup.POS)

        self.list_bits = matcher.list_bits(matcher.used_lists)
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

    def without(self, groups: FeatureGroup) -> "FeatureTables":
        """The same tables, but those of these groups give no features."""
        return FeatureTables(*self._arguments, groups, self)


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
