"""Numbering the people and things that are hidden. An alias claims no more than the text shows.

Between documents, two mentions share one if they spell the same name. A surname alone in another document may be
anybody's, so it has an alias of its own.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import combinations, count

from rulener.coreference.names import Name, NameReader, Spelling, is_within
from rulener.coreference.short_forms import closings_agree
from rulener.coreference.vocabulary import Words
from rulener.labels import Kind
from rulener.redaction.alias_map import FILE, AliasMap, MapRow

ALIAS = re.compile(r"\[[A-Z][A-Z\d_]* \d{1,12}\]")
_MOST_VARIANTS = 8  # of one name: more never all agree, and comparing them would take quadratic time

Identity = tuple[Name, int]
"""The number is 0, but for namesakes that titles or a review tell apart."""


class Aliases:
    """`on_stored` is told each spelling that comes from the map."""

    def __init__(
        self, reader: NameReader, path: str | None = None, on_stored: Callable[[Spelling], None] = lambda _: None
    ) -> None:
        self._reader, self._on_stored = reader, on_stored
        self.renamed: dict[str, str] = {}
        """The output file of each input file whose name was not safe, until the map has it."""
        self._map = AliasMap(path) if path else None
        self._variants: dict[tuple[str, Words], set[Name]] = {}
        self._taken: set[str] = set()
        self._clear()

    def _clear(self) -> None:
        self.spellings: dict[str, dict[Spelling, None]] = {}
        self._aliases: dict[Identity, str] = {}
        self._last: Counter[str] = Counter()
        self._files: set[MapRow] = set()
        self._unsaved: list[MapRow] = []

    def draft(self) -> "Aliases":
        """A copy without the map, to try things out on."""
        other = Aliases(self._reader)
        other._variants, other._taken = {key: set(names) for key, names in self._variants.items()}, self._taken
        other.spellings = {alias: dict(spellings) for alias, spellings in self.spellings.items()}
        other._aliases, other._last = dict(self._aliases), self._last.copy()
        return other

    def reserve(self, aliases: Iterable[str]) -> None:
        """These stand in the input already, for people whom we do not know."""
        self._taken.update(aliases)

    def expect(self, spellings: Iterable[Spelling]) -> None:
        """The names of the documents that come next, so that their order does not decide which are one."""
        for spelling in spellings:
            self._variants_of(self._reader.written[spelling].name)

    def alias(self, name: Name, spellings: Collection[Spelling], namesake: int = 0) -> str:
        """For those mentions in a document that are one person or thing. The fullest comes first."""
        alias = self._aliases.get((name, namesake))
        if alias and self.spellings[alias].keys() >= set(spellings):
            return alias
        if self._map and not self._map.is_locked:
            self._map.lock()
            self.catch_up()
            return self.alias(name, spellings, namesake)
        if not alias:
            if namesake:  # The map tells namesakes apart by their order.
                self.alias(name, [next(iter(spellings))], namesake - 1)
            alias = (None if namesake else self._of_variant(name)) or self._next(name.label)
            self._aliases[name, namesake] = alias
        known = self.spellings.setdefault(alias, {})
        for spelling in spellings:
            if spelling not in known:
                known[spelling] = None
                if self._map:
                    self._unsaved.append(MapRow(alias, *spelling))
        return alias

    def _variants_of(self, name: Name) -> set[Name]:
        """The names that differ from this one only in their middle words or their legal form."""
        words = name.words
        if name.kind is Kind.VALUE or (name.kind is Kind.PERSON and not _is_full(name)):
            return set()
        ends = (words[0], words[-1], name.closing) if name.kind is Kind.PERSON else words
        variants = self._variants.setdefault((name.label, ends), set())
        variants.add(name)
        return variants

    def _of_variant(self, name: Name) -> str | None:
        """Ada M. Brandt is Ada Brandt, unless there is an Ada K. Brandt too."""
        variants = self._variants_of(name)
        if not 1 < len(variants) <= _MOST_VARIANTS or not all(_agree(*pair) for pair in combinations(variants, 2)):
            return None
        return min(filter(None, (self._aliases.get((one, 0)) for one in variants)), default=None)

    def _next(self, label: str) -> str:
        self._last[label] = next(n for n in count(self._last[label] + 1) if f"[{label} {n}]" not in self._taken)
        return f"[{label} {self._last[label]}]"

    # The map

    def catch_up(self) -> None:
        """Take up the aliases that earlier or other runs have given."""
        rows, is_edited = self._map.news() if self._map else ([], False)
        if is_edited:
            self._clear()
        new: dict[str, list[Spelling]] = {}
        for row in rows:
            if row.label == FILE:
                self._files.add(row)
            else:
                label, number = row.alias[1:-1].split()
                self._last[label] = max(self._last[label], int(number))
                new.setdefault(row.alias, []).extend([(row.label, row.text)] if row.text else ())
        others = [pair for alias, spellings in new.items() if spellings for pair in self._adopt(alias, spellings)]
        for name, alias in others:
            self._aliases.setdefault((name, 0), alias)

    def _adopt(self, alias: str, spellings: list[Spelling]) -> list[tuple[Name, str]]:
        """Gives the alias to its fullest name. The result has those other names that are no short forms of that."""
        is_new = alias not in self.spellings
        known = self.spellings.setdefault(alias, {})
        known.update(dict.fromkeys(spellings))
        read = self._reader.read(known)
        fullest = max((one.name for one in read.values()), key=lambda name: name.fullness)
        namesake = next(n for n in count() if self._aliases.get((fullest, n), alias) == alias) if is_new else 0
        self._aliases.setdefault((fullest, namesake), alias)
        for spelling in spellings:
            self._on_stored(spelling)
            self._variants_of(read[spelling].name)
        names = (one.name for spelling in spellings for one in (read[spelling], self._reader.written[spelling]))
        return [(name, alias) for name in names if _is_full(name) or not _is_short_for(name, fullest)]

    def save(self) -> None:
        """Other runs on the map wait from the first new alias until this."""
        files = [row for path, output in self.renamed.items() if (row := MapRow(output, FILE, path)) not in self._files]
        if self._map and (self._unsaved or files):
            if not self._map.is_locked:
                self._map.lock()
                self.catch_up()
            self._map.append([*self._unsaved, *files])
            self._files.update(files)
        self._unsaved.clear()
        self.renamed.clear()
        self.release()

    def release(self) -> None:
        """Aliases that were not saved are given up, as another run may take their numbers."""
        if self._map:
            self._map.unlock()
            if self._unsaved:
                self._clear()
                self._map.forget()


def _is_full(name: Name) -> bool:
    return len(name.words) > 1 and len(name.words[0]) > 1 and len(name.words[-1]) > 1


def _is_short_for(name: Name, full: Name) -> bool:
    return bool(name.words) and all(len(word) == 1 or word in full.words for word in name.words)


def _agree(one: Name, other: Name) -> bool:
    if one.kind is not Kind.PERSON:
        return closings_agree(one.closing, other.closing)
    few, many = sorted([one.words[1:-1], other.words[1:-1]], key=lambda words: (len(words), len("".join(words))))
    return is_within((word[0] for word in few), (word[0] for word in many)) and all(
        len(word) == 1 or word in many for word in few
    )
