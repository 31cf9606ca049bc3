"""Lists that say what a word usually is: ordinary, or a word of some label's names."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from rulener.induction.inflection import Inflection
from rulener.induction.table import NONE, Array, TokenTable, can_be_listed, versions, without_each_fold
from rulener.induction.writing.definitions import Definition, Let, WordList
from rulener.language.syntax import quote
from rulener.learn.features import rule_test
from rulener.learn.holdout import FOLDS
from rulener.text.tokens import SHAPES


class Position(IntEnum):
    """Where a condition looks."""

    SECOND_BEFORE = 0
    BEFORE = 1
    FIRST = 2
    MIDDLE = 3
    LAST = 4
    AFTER = 5
    SECOND_AFTER = 6
    APPOSITION = 7
    OPENING = 8
    CLOSING = 9
    LENGTH = 10


WITHIN = (Position.FIRST, Position.MIDDLE, Position.LAST)
NEAR = (Position.BEFORE, *WITHIN, Position.AFTER)
_BESIDE = (Position.BEFORE, Position.MIDDLE, Position.AFTER)
AROUND = (Position.SECOND_BEFORE, *NEAR, Position.SECOND_AFTER)


class TokenTest(NamedTuple):
    """What can be asked of a token: in the rule language, in English, and in the name of a rule."""

    pattern: str
    phrase: str = ""
    title: str = ""
    predicate: str = ""
    """How to say that a word passes it, if not by `is` and the phrase."""
    can_negate: bool = True
    """That a word is not "within", or no word of some other label, is mostly chance, and puzzles a reader."""


_SHAPES = (
    TokenTest("Cap", "a capitalised word", "capital", "has a capital"),
    TokenTest("Lower", "a word in small letters", "small_word", "is in small letters"),
    TokenTest("Upper", "a word in capitals", "capitals", "is in capitals"),
    TokenTest("Number", "a number", "number"),
    TokenTest("Punct", "a punctuation mark", "mark"),
)
_SELDOM = 0.1  # of a word's mentions; a share of a half is "mostly"
SLOT_ENDINGS = (2, 3, 4)


class WordClasses:
    """`holds` says which tokens pass each test, by the lists of the other folds; `positions` where it is of use.

    `name` gives each list a name that is still free, and `macro` writes the name of a shipped macro. Soft labels
    get no lists of a label's words, which would only repeat the guesses that they were made from.
    """

    def __init__(
        self,
        table: TokenTable,
        inflection: Inflection | None,
        name: Callable[[str], str],
        macro: Callable[[str], str],
        is_gold: bool = True,
    ) -> None:
        self.table, self._name = table, name
        self.definitions: list[Definition] = []
        self.holds: dict[TokenTest, Array] = {}
        self.positions: dict[TokenTest, Sequence[Position]] = {}
        self._labels = {label: table.labels[label] for label in np.flatnonzero(table.is_scored).tolist()}
        self.has_capitals = has_capitals(table)
        self._within = WITHIN if is_gold or not self.has_capitals else ()
        for test in _SHAPES:
            self._add(test, table.shape & SHAPES[test.pattern] > 0, AROUND if test.pattern == "Cap" else NEAR)
        self.runs: dict[TokenTest, int] = {}
        """The words of which a run may be a name, each with the one label that it is for. Their phrases are plural."""
        self._by_label(inflection)
        self._add(TokenTest(macro("with_digit"), "", "digit", "has a digit"), table.matching(r".*\d.*"), WITHIN)
        self.link = self._links()
        for listed, holds in table.seed_lists.items():
            self._add(TokenTest(f"[@{listed}]", f"an entry of {listed}", listed.rpartition(".")[2]), holds, NEAR)
        for number, tag in list(enumerate(table.tags))[1:]:
            self._add(TokenTest(rule_test(f"pos={tag}"), f"a word tagged {tag}", str(tag)), table.pos == number, AROUND)
        self.values = {0: table.cues} | {n: table.values(partial(ending, length=n)) for n in SLOT_ENDINGS}
        """For a rule's own list of words, or of endings with so many letters: the values, and each token's own."""
        self.words: dict[TokenTest, int] = {}
        self.function_word = name("function_words")
        self.definitions.append(
            WordList(self.function_word, table.function_words, "ignore case", "The commonest words.")
        )

    def numbered(self, number: int) -> TokenTest:
        """The test for one word."""
        self.words[test := word_test(self.table.folded_words[number])] = number
        return test

    def _add(self, test: TokenTest, holds: Array, positions: Sequence[Position] = ()) -> TokenTest:
        self.holds[test], self.positions[test] = holds, positions
        return test

    def _count(self, key: Array, size: int, weights: Array) -> Array:
        rows = np.flatnonzero((weights > 0) & (key != NONE))
        return without_each_fold(key[rows], self.table.fold[rows], size, weights[rows])

    def _list(
        self,
        draft: WordList,
        is_listed: Array,
        holds: Array,
        phrase: str,
        title: str,
        predicate: str = "",
        *,
        at: Sequence[Position],
    ) -> TokenTest:
        """`draft` has all the entries that it might have."""
        held_out, name = versions(draft.words, is_listed), self._name(draft.name)
        self.definitions.append(draft.with_versions(name, held_out))
        return self._add(TokenTest(f"@{name}", phrase, title, predicate, can_negate=not draft.sign), holds, at)

    def _let(self, name: str, body: str, comment: str, holds: Array, at: Sequence[Position]) -> TokenTest:
        self.definitions.append(Let(written := self._name(name), body, comment))
        return self._add(TokenTest(written, f"an {name} word", f"{name}_word", f"is {name}"), holds, at)

    def _by_label(self, inflection: Inflection | None) -> None:
        table, case, fold = self.table, "" if self.has_capitals else "ignore case", self.table.fold
        words, key = (table.folded_words, table.folded) if case else table.values(lambda f: f * can_be_listed(f))
        total = self._count(key, len(words), key > 0)
        inside = {x: self._count(key, len(words), table.marked.probability[table.mention, x]) for x in self._labels}
        in_names = np.sum(list(inside.values()), axis=0)
        commonest = np.array(list(inside))[np.argmax(list(inside.values()), axis=0)]
        is_ordinary = in_names < _SELDOM * total
        is_named = (total > 0) & ~is_ordinary
        draft = WordList("ordinary_words", words, case, "Ordinary words: those that are seldom part of a name.")
        ordinary = self._list(
            draft, is_ordinary, is_ordinary[fold, key], "an ordinary word", "ordinary_word", at=_BESIDE
        )
        options, own_words = f"{case} {inflection.option if inflection else ''}".strip(), {}
        for label, title in self._labels.items():
            typical = is_named & (commonest == label) & (2 * in_names >= total)
            possible = is_named & ((commonest == label) | (inside[label] >= _SELDOM * total))
            for kind, is_listed, often in (("typical", typical, "mostly"), ("possible", possible, "at times")):
                name = f"{'possible_' * (kind == 'possible')}{title.lower()}_words"
                draft = WordList(
                    name,
                    words,
                    options,
                    f"{kind.title()} {title} words: {often} part of such a name.",
                    sign=(title, "within"),
                )
                holds = (inflection.matched(words, is_listed) if inflection else is_listed)[fold, key]
                own_words[label, kind] = self._list(
                    draft, is_listed, holds, f"a {kind} {title} word", f"{kind}_word", at=self._within
                )
        is_uncommon = (table.shape & SHAPES["Any"] > 0) & (table.shape & SHAPES["Punct"] == 0) & ~self.holds[ordinary]
        self.uncommon = self._let(
            "uncommon",
            f"[!Punct & !{ordinary.pattern}]",
            "Uncommon words: all but the ordinary ones.",
            is_uncommon,
            NEAR,
        )
        known = [test for (_, kind), test in own_words.items() if kind == "possible"]
        is_unknown = is_uncommon & ~np.any([self.holds[test] for test in known], axis=0)
        body = " & !".join(test.pattern for test in (self.uncommon, *known))
        unknown = self._let(
            "unknown", f"[{body}]", "Unknown words: those that the corpus did not have.", is_unknown, self._within
        )
        self._runs(unknown, own_words)
        self._edges(words, key, case, in_names)

    def _runs(self, unknown: TokenTest, own_words: dict[tuple[int, str], TokenTest]) -> None:
        table, is_uncommon, is_unknown = self.table, self.holds[self.uncommon], self.holds[unknown]
        self.name_word = self._run(self.uncommon.pattern, "uncommon", is_uncommon)
        self._run(unknown.pattern, "unknown", is_unknown)
        self.capitals: list[TokenTest] = []
        if table.is_capitalised[table.mentions.first].mean() > _SELDOM:
            rare = f"[Cap & {self.uncommon.pattern}]", "uncommon capitalised", table.is_capitalised & is_uncommon
            self.capitals = [self._run("Cap", "capitalised", table.is_capitalised), self._run(*rare)]
            self.name_word = self.capitals[1] if self.has_capitals else self.name_word
        for (label, kind), test in own_words.items():
            adjective = f"{kind} {table.labels[label]}"
            self._run(test.pattern, adjective, self.holds[test], label)
            pattern = f"[{test.pattern} | {unknown.pattern}]"
            self._run(pattern, f"unknown or {adjective}", self.holds[test] | is_unknown, label)

    def _edges(self, words: list[str], key: Array, case: str, in_names: Array) -> None:
        """Words with which a name is unlikely to start or end."""
        table, fold = self.table, self.table.fold
        if self.has_capitals:
            is_small = self._count(table.folded, len(table.folded_words), table.is_small & (table.mention == NONE)) > 0
            draft = WordList(
                "common_words", table.folded_words, "ignore case", "Common words: also written in small letters."
            )
            self._list(draft, is_small, is_small[fold, table.folded], "a common word", "common_word", at=WITHIN)
        mass = table.marked.probability[1:].sum(axis=1)
        for edge, verb, at in (("first", "start", table.mentions.first), ("last", "end", table.mentions.after - 1)):
            is_seldom = (4 * without_each_fold(key[at], fold[at], len(words), mass) < in_names) & (in_names >= 2)
            draft = WordList(f"seldom_{edge}", words, case, f"Words of names that are seldom their {edge}.")
            self._list(
                draft,
                is_seldom,
                is_seldom[fold, key],
                "",
                "word",
                f"can seldom {verb} a name",
                at=[at for at in self._within if at.name == edge.upper()],
            )

    def _run(self, pattern: str, adjective: str, holds: Array, label: int = NONE) -> TokenTest:
        self.runs[
            test := self._add(
                TokenTest(
                    pattern, f"{adjective} words", "capitals" if "Cap" in pattern else f"{adjective.split()[0]}_words"
                ),
                holds,
            )
        ] = label
        return test

    def _links(self) -> TokenTest | None:
        table = self.table
        is_listed = links(table, table.is_capitalised if self.has_capitals else self.holds[self.uncommon])
        if not is_listed.any():
            return None
        draft = WordList("links", table.forms, "", "Links: what may stand between the words of one name.")
        return self._list(draft, is_listed, is_listed[table.fold, table.word], "a link", "link", at=())


def word_test(word: str) -> TokenTest:
    return TokenTest(quote(word) + "i" * (word.upper() != word), f"“{word}”", word, can_negate=False)


def has_capitals(table: TokenTable) -> bool:
    """Whether capitals mark names here: all but a few have one."""
    capitals, mass = np.append(0, table.is_capitalised.cumsum()), table.marked.probability[1:].sum(axis=1)
    return bool(mass @ (capitals[table.mentions.after] > capitals[table.mentions.first]) >= 0.8 * mass.sum())


def links(table: TokenTable, is_part: Array) -> Array:
    """Without each fold, the forms that mostly join two such words into one name when they stand between them."""
    name, is_gap = table.mention, (table.word != NONE) & ~is_part
    joins, parts = np.zeros((2, FOLDS + 1, len(table.forms)))
    for length in (1, 2):
        at = np.flatnonzero(is_gap & np.roll(is_gap, 1 - length) & np.roll(is_part, 1) & np.roll(is_part, -length))
        at = at[(name[at - 1] > 0) | (name[at + length] > 0)]
        is_joined = name[at - 1] == name[at + length]
        for step in range(length):
            joins += without_each_fold(table.word[at + step], table.fold[at], len(table.forms), is_joined)
            parts += without_each_fold(table.word[at + step], table.fold[at], len(table.forms), ~is_joined)
    return np.asarray((joins >= 2) & (joins > parts) & [can_be_listed(form) or form == "." for form in table.forms])


def ending(form: str, length: int) -> str:
    """As `prefixes any` reads an entry, a word is its own ending too."""
    return form[-length:] if len(form) >= length and form[-length:].isalpha() else ""
