"""Lists that say what a word usually is: ordinary, a word of some label's names, or a cue beside one."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rulener.induction.conditions import WITHIN, Position
from rulener.induction.definitions import Definition, Let, WordList
from rulener.induction.instances import FOLDS, NONE, Array
from rulener.induction.labelled.held_out import versions, without_each_fold
from rulener.induction.labelled.inflection import Inflection
from rulener.induction.labelled.token_table import TokenTable, can_be_listed
from rulener.text.forms import ignoring_case
from rulener.text.tokens import CAP, PUNCT, WORD

NEAR = (Position.BEFORE, *WITHIN, Position.AFTER)
AROUND = (Position.SECOND_BEFORE, *NEAR, Position.SECOND_AFTER)

Cues = Callable[[str, str], Collection[str]]
"""The words for a label and a side."""

_SELDOM = 0.1  # the share of a word's mentions that are in names
_JOINED = "(?<! {part} GAP) (?= {part} GAP {part})\n  ({word} GAP)* <_> (GAP {part})* (?! GAP {part})"
_SPELLINGS = {
    "with_digit": r".*\d.*",
    "with_hyphen": r".+-.+",
    "with_inner_capital": r".+\p{Lu}.*",
    "all_capitals": r"\p{Lu}{2,}",
    "one_letter": r"\p{L}",
    "short_word": r".{1,3}",
    "long_word": r".{9,}",
}
_ENDING_LENGTHS = (2, 3, 4, 5, 6)


@dataclass(frozen=True)
class WordClass:
    """`test` is how a rule asks for it, and `holds` whether each token passes, by the lists of the other folds."""

    test: str
    holds: Array
    positions: Sequence[Position] = NEAR
    title: str = ""
    """What to call it in the name of a rule, if not by its test."""


@dataclass(frozen=True)
class WordRun:
    """`name` is the macro for a whole run of such words, and `joined` that for one with entities in it."""

    word: WordClass
    name: str
    joined: str
    is_linked: bool
    label: int
    extends: bool = True
    """Whether it is tried beside an entity."""
    bridges: bool = False
    """Whether it is tried a token away from an entity, or from another such run."""


class WordClasses:
    """`name` gives each list and macro a name that is still free. `rejected` has the cues that review ruled out."""

    def __init__(
        self,
        table: TokenTable,
        labels: Sequence[int],
        inflection: Inflection | None,
        name: Callable[[str], str],
        rejected: Cues,
    ) -> None:
        self.table, self._name = table, name
        self.definitions: list[Definition] = []
        self.all: list[WordClass] = []
        self.is_capitalised = table.shape & CAP > 0
        capitals = np.append(0, self.is_capitalised.cumsum())
        self.has_capitals = bool(np.mean(capitals[table.gold.after] > capitals[table.gold.first]) >= 0.8)
        self._titles = {label: list(table.labels)[label] for label in labels}
        self.folded_words, self.folded = table.values(lambda form: ignoring_case(form) * can_be_listed(form))
        self._typical: dict[int, WordClass] = {}
        self._possible: dict[int, WordClass] = {}
        self._by_label(inflection)
        for title, expression in _SPELLINGS.items():
            self.all.append(WordClass(self._let(title, f"/{expression}/"), table.matching(expression), WITHIN))
        self._endings()
        self._cues(rejected)
        self.link = self._links()
        self.runs = self._runs()

    def _count(self, key: Array, size: int, where: Array) -> Array:
        where = where & (key != NONE)
        return without_each_fold(key[where], self.table.fold[where], size)

    def _list(
        self,
        draft: WordList,
        is_listed: Array,
        key: Array,
        positions: Sequence[Position] = NEAR,
        matches: Array | None = None,
    ) -> WordClass:
        """`draft` has all the words; `matches` says which the list matches, if those are more than it has."""
        held_out = versions(draft.words, is_listed)
        name = self._name(draft.name)
        self.definitions.append(WordList(name, held_out[-1], draft.options, draft.comment, held_out=held_out))
        self.all.append(
            WordClass(f"@{name}", (is_listed if matches is None else matches)[self.table.fold, key], positions)
        )
        return self.all[-1]

    def _let(self, name: str, body: str, comment: str = "") -> str:
        self.definitions.append(Let(name := self._name(name), body, comment))
        return name

    def _by_label(self, inflection: Inflection | None) -> None:
        table, case = self.table, "" if self.has_capitals else "ignore case"
        words, key = table.values(lambda f: f * can_be_listed(f)) if not case else (self.folded_words, self.folded)
        total = self._count(key, len(words), key > 0)
        inside = {label: self._count(key, len(words), table.name_label == label) for label in self._titles}
        in_names = np.sum(list(inside.values()), axis=0)
        commonest = np.array(list(inside))[np.argmax(list(inside.values()), axis=0)]
        is_ordinary = in_names < _SELDOM * total
        is_named = (total > 0) & ~is_ordinary
        ordinary = self._list(WordList("ordinary_words", words, case, "Seldom part of a name."), is_ordinary, key)
        options = f"{case} {inflection.option if inflection else ''}".strip()
        for label, title in self._titles.items():
            typical = is_named & (commonest == label) & (2 * in_names >= total)
            possible = is_named & ((commonest == label) | (inside[label] >= _SELDOM * total))
            for classes, is_listed, name, comment in (
                (self._typical, typical, f"{title.lower()}_words", f"Mostly part of a {title} name."),
                (self._possible, possible, f"possible_{title.lower()}_words", f"At times part of a {title} name."),
            ):
                entries, matches = inflection.listed(words, is_listed) if inflection else (is_listed, None)
                classes[label] = self._list(WordList(name, words, options, comment), entries, key, NEAR, matches)
        is_word = (table.word != NONE) & (table.shape & PUNCT == 0)
        self.uncommon = WordClass(self._let("uncommon", f"[!Punct & !{ordinary.test}]"), is_word & ~ordinary.holds)
        body = " & !".join([self.uncommon.test, *(one.test for one in self._possible.values())])
        is_unknown = self.uncommon.holds & ~np.any([one.holds for one in self._possible.values()], axis=0)
        self.unknown = WordClass(self._let("unknown", f"[{body}]", "A word that the corpus did not have."), is_unknown)
        self.all += [self.uncommon, self.unknown]
        if self.has_capitals:
            is_small = self._count(self.folded, len(self.folded_words), ~self.is_capitalised & (table.name_label == 0))
            draft = WordList("small_words", self.folded_words, "ignore case", "Also written without a capital.")
            self._list(draft, is_small > 0, self.folded, WITHIN)
        for edge, at, position in (
            ("first", table.gold.first, Position.FIRST),
            ("last", table.gold.after - 1, Position.LAST),
        ):
            is_seldom = 4 * without_each_fold(key[at], table.fold[at], len(words)) < in_names
            draft = WordList(f"seldom_{edge}", words, case, f"Part of names, but seldom their {edge} word.")
            self._list(draft, is_seldom & (in_names >= 2), key, (position,))

    def _endings(self) -> None:
        """Endings are for the words that no list has, so frequent words do not count, and the others count once."""
        table = self.table
        rows = np.flatnonzero(self.is_capitalised if self.has_capitals else table.shape & WORD)
        rows = rows[np.unique(table.word[rows].astype(np.int64) * 2 * FOLDS + table.fold[rows], return_index=True)[1]]
        rows = rows[np.bincount(table.word[rows])[table.word[rows]] <= 3]
        numbers = {"": NONE}
        by_length = np.array(
            [[numbers.setdefault(ending(form, n), len(numbers)) for form in table.forms] for n in _ENDING_LENGTHS]
        )
        item, shorter = by_length[:, table.word[rows]].ravel(), [numbers.get(one[1:], NONE) for one in numbers]
        columns = table.fold[rows], 1 / np.bincount(table.word[rows])[table.word[rows]], table.name_label[rows]
        fold, weights, truth = (np.tile(column, len(by_length)) for column in columns)
        total = without_each_fold(item, fold, len(numbers), weights)
        for label, title in (self._titles | ({NONE: "ordinary"} if self.has_capitals else {})).items():
            own = without_each_fold(item, fold, len(numbers), weights * (truth == label)).round(6)
            is_listed = (own >= (0.5 if label else 0.75) * (total.round(6) + 1)) & (own >= 2)
            is_listed[:, NONE] = False
            draft = WordList(f"{title.lower()}_endings", list(numbers), "prefixes any", f"How {title} words end.")
            self._list(draft, is_listed & ~is_listed[:, shorter], table.word, WITHIN, is_listed[:, by_length].any(1))

    def _cues(
        self,
        rejected: Cues,
    ) -> None:
        """A cue is measured where it stands beside a word that could be a name."""
        table, words = self.table, self.folded_words
        could_be = self.uncommon.holds & (self.is_capitalised | (not self.has_capitals)) & (table.name_label == NONE)
        for position, step, at in ((Position.BEFORE, 1, table.gold.first), (Position.AFTER, -1, table.gold.after - 1)):
            edge, beside, side = np.zeros(len(table), int), np.roll(self.folded, step), position.name.lower()
            edge[at] = table.gold.truth
            total = self._count(beside, len(words), could_be | (edge > 0))
            for label, title in self._titles.items():
                unwanted = rejected(title, side)
                own = self._count(beside, len(words), edge == label) * [word not in unwanted for word in words]
                draft = WordList(f"{side}_{title.lower()}", words, "ignore case", f"Often just {side} a {title} name.")
                self._list(draft, (2 * own > total) & (own >= 2), self.folded, (position,))

    def _links(self) -> WordClass:
        """The tokens that, between two words of names, mostly join them into one."""
        table, name = self.table, self.table.name_number
        is_part = self.is_capitalised if self.has_capitals else self.uncommon.holds
        is_gap = (table.word != NONE) & ~is_part
        joins, parts = np.zeros((2, FOLDS + 1, len(table.forms)))
        for length in (1, 2):
            at = np.flatnonzero(is_gap & np.roll(is_gap, 1 - length) & np.roll(is_part, 1) & np.roll(is_part, -length))
            at = at[(name[at - 1] > 0) | (name[at + length] > 0)]
            is_joined = name[at - 1] == name[at + length]
            for step in range(length):
                joins += without_each_fold(table.word[at + step], table.fold[at], len(table.forms), is_joined)
                parts += without_each_fold(table.word[at + step], table.fold[at], len(table.forms), ~is_joined)
        is_listed = (joins >= 2) & (joins > parts) & np.array([can_be_listed(f) or f == "." for f in table.forms])
        draft = WordList("links", table.forms, "", "What may stand between the words of one name.")
        return self._list(draft, is_listed, table.word, ())

    def _runs(self) -> list[WordRun]:
        gap = self._let("gap", f"[Any & {self.link.test} & !<_>]{{0,2}}") if self.link.holds.any() else ""
        uncommon, unknown = self.uncommon, self.unknown
        runs = [self._run("uncommon", uncommon, gap, NONE), self._run("unknown", unknown, gap, NONE)]
        if self.is_capitalised[self.table.gold.first].mean() > 0.2:
            rare = WordClass(f"Cap & {uncommon.test}", self.is_capitalised & uncommon.holds)
            for name, own in (("capitals", WordClass("Cap", self.is_capitalised)), ("uncommon_capitals", rare)):
                runs += [replace(self._run(name, own, "", NONE), bridges=True, extends=not gap)]
                runs += [self._run(f"linked_{name}", own, gap, NONE)] if gap else []
        for label, title in self._titles.items():
            for start, own in (("", self._typical[label]), ("possible_", self._possible[label])):
                name = start + title.lower()
                either = WordClass(f"({own.test} | {unknown.test})", own.holds | unknown.holds)
                runs += [self._run(name, own, gap, label)]
                runs += [replace(self._run(f"{name}_or_unknown", either, gap, label), extends=False)]
        return runs

    def _run(self, name: str, own: WordClass, gap: str, label: int) -> WordRun:
        word = self._let(f"{name}_word", f"[{own.test} & !<_>]")
        part = self._let(f"{name}_part", f"{word} | <_>")
        run, joined = (
            self._let(name + suffix, body.replace(" GAP", gap and f" {gap}").replace("GAP ", gap and f"{gap} "))
            for suffix, body in (
                ("_run", f"(?<! {word} GAP) {word} (GAP {word})* (?! GAP {word})" if gap else _plain_run(word)),
                ("_run_with_entity", _JOINED.format(word=word, part=part)),
            )
        )
        return WordRun(WordClass(word, own.holds), run, joined, bool(gap), label)


def _plain_run(word: str) -> str:
    return f"(?<! {word}) {word}+ (?! {word})"


def ending(form: str, length: int) -> str:
    """As `prefixes any` reads an entry, a word is its own ending too."""
    return form[-length:] if len(form) >= length and form[-length:].isalpha() else ""
