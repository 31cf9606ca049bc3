"""Looking texts up in all the lists that share their options."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from rulener.entity import Entity
from rulener.language.ruleset import NameList
from rulener.matching.features import CONTINUES, OPENS
from rulener.matching.fuzzy import SHORTEST_FUZZY_ENTRY, NearWords
from rulener.matching.speller import Speller
from rulener.text.forms import spaced, spelling


class Index:
    """Maps spellings to facts: the hit, OPENS and CONTINUES bits of its lists."""

    def __init__(self, speller: Speller) -> None:
        self.speller = speller
        self.facts_of: dict[str, int] = {}
        self.hits = 0
        self.near_words = NearWords() if speller.options.fuzzy else None
        self._too_short: dict[str, int] = {}

    def add(self, spellings: Sequence[str], names: Iterable[str], hit: int) -> None:
        """Add a list's entries, as spelled and as written."""
        self.hits |= hit
        self._note(spellings, hit)
        longer = [key for key in spellings if " " in key]
        while longer:
            halves = [key.rpartition(" ") for key in longer]
            self._note(starts := {start for start, _, _ in halves}, hit << OPENS)
            self._note({last for _, _, last in halves}, hit << CONTINUES)
            longer = [start for start in starts if " " in start]
        if self.near_words:
            long_enough = {
                key for key, name in zip(spellings, names, strict=True) if len(spaced(name)) >= SHORTEST_FUZZY_ENTRY
            }
            self.near_words.add(" ".join(long_enough).split())
            for key in set(spellings) - long_enough:
                self._too_short[key] = self._too_short.get(key, 0) | hit

    def _note(self, keys: Iterable[str], bit: int) -> None:
        facts_of = self.facts_of
        for key in keys:
            facts_of[key] = facts_of[key] | bit if key in facts_of else bit

    def facts(self, text: str, touches_next: bool = True) -> int:
        """What whole tokens, in their compared form, are to these lists."""
        speller = self.speller
        if not speller.has_affixes:
            return self._facts_of_spelling(spelling(speller.fold(text)))
        keys = speller.spellings(text)
        if self.near_words or not text.isalnum():
            facts = reduce(or_, map(self._facts_of_spelling, keys), 0)
        else:
            facts = reduce(or_, filter(None, map(self.facts_of.get, keys)), 0)
        if touches_next and speller.options.suffixes:
            found = facts
            for key in speller.unfinished(text):
                found |= self._facts_of_spelling(key)
            facts |= (found & self.hits) << OPENS | found & self.hits << CONTINUES
        if touches_next and speller.begun_prefixes and speller.fold(text) in speller.begun_prefixes:
            facts |= self.hits << OPENS
        return facts

    def continued_by(self, initial: str) -> int:
        """The lists whose matches may go on with any token that starts so and touches the one before it."""
        return self.hits if self.speller.may_be_affix(initial) else 0

    def _facts_of_spelling(self, key: str) -> int:
        facts = self.facts_of.get(key, 0)
        if self.near_words:
            for other in self._near(key):
                facts |= self.facts_of[other] & ~self._too_short.get(other, 0)
        if " " in key:
            facts |= self._facts_of_spelling(key.partition(" ")[0]) & self.hits << CONTINUES
        return facts

    def _near(self, key: str) -> Iterator[str]:
        """The known spellings that differ from `key` by one slip."""
        assert self.near_words is not None
        before, after = "", key
        while after:
            word, space, after = after.partition(" ")
            others = (f"{before}{other}{space}{after}" for other in self.near_words.near[word])
            yield from filter(self.facts_of.__contains__, others)
            if before + word not in self.facts_of:
                return
            before += f"{word} "

    def entries(self, text: str, hit: int) -> tuple[list[str], list[str]]:
        """The spellings in one list that a text matches exactly, and those that it matches with a slip."""
        keys = dict.fromkeys(self.speller.spellings(spaced(text)))
        near = dict.fromkeys(other for key in keys for other in self._near(key)) if self.near_words else {}
        exact = [key for key in keys if self.facts_of.get(key, 0) & hit]
        return exact, [key for key in near if self.facts_of[key] & ~self._too_short.get(key, 0) & hit]


Origins = Mapping[str, tuple[Index, Mapping[str, tuple[Entity, str]]]]
"""For each `seen` list in one phase of one document: its index, and the entity and name behind each spelling."""


@dataclass(eq=False)
class Listed:
    """Finds the rows behind a match of one list."""

    names: NameList
    index: Index
    hit: int

    def rows(self, text: str, origins: Origins) -> list[dict[str, Any]]:
        positions = sorted(position for key in self._keys(text, origins)[0] for position in self.names.positions[key])
        rows = [*map(self.names.row, positions)]
        rows += ({"list": self.names.name, "name": name} for _, name in self.remembered(text, origins))
        # A name that two sources of a list both have is one row; a table's rows all count.
        return list({row["name"] if len(row) == 2 else number: row for number, row in enumerate(rows)}.values())

    def remembered(self, text: str, origins: Origins) -> list[tuple[Entity, str]]:
        if self.names.name not in origins:
            return []
        return [origins[self.names.name][1][key] for key in self._keys(text, origins)[1]]

    def _keys(self, text: str, origins: Origins) -> tuple[list[str], list[str]]:
        """The fixed and the remembered spellings that a text matches. A slip gives way to an exact entry."""
        fixed = self.index.entries(text, self.hit) if self.names.names else ([], [])
        seen = origins[self.names.name][0].entries(text, self.hit) if self.names.name in origins else ([], [])
        return (fixed[0], seen[0]) if fixed[0] or seen[0] else (fixed[1], seen[1])
