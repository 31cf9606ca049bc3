"""The endings that names take, in the form that `suffixes` reads: Москва, Москве and Москву give `а>е` and `а>у`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, permutations

import numpy as np

from rulener.induction.instances import Array

SHORTEST_STEM = 4
LONGEST_ENDING = 3
_FEWEST_STEMS = 6
_MOST_ENDINGS = 120


class Inflection:
    """`changes` are what an entry loses at its end, and what it gets instead. `name` is that of their list."""

    def __init__(self, name: str, changes: Iterable[tuple[str, str]]) -> None:
        self.name, self.changes, self.option = name, sorted(changes), f"suffixes @{name}"
        self._words: Sequence[str] = ()
        self._replaced = defaultdict[str, list[str]](list)
        for old, new in self.changes:
            self._replaced[new].append(old)

    @classmethod
    def of(cls, name: str, names: Iterable[tuple[str, str]]) -> "Inflection":
        """From the last words of names, each with its label: the changes that many stems share."""
        paradigms = defaultdict[tuple[str, str], set[str]](set)
        for word, label in (words := set(names)):
            for cut in range(max(SHORTEST_STEM, len(word) - LONGEST_ENDING), len(word) + 1):
                if cut == len(word) or (word[cut:].isalpha() and word[cut:].islower()):
                    paradigms[word[:cut], label].add(word[cut:])
        pairs = (pair for endings in paradigms.values() for pair in permutations(endings, 2))
        stems = Counter((old, new) for old, new in pairs if old[:1] != new[:1] and new)
        commonest = sorted(stems, key=lambda pair: (-stems[pair], pair))[:_MOST_ENDINGS]
        return cls(name, (pair for pair in commonest if stems[pair] >= max(_FEWEST_STEMS, len(words) / 500)))

    def written(self) -> list[str]:
        return [f"{old}>{new}" if old else new for old, new in self.changes]

    def entries_for(self, text: str) -> Iterator[str]:
        """The other entries that would match this text."""
        for cut in range(max(1, len(text) - LONGEST_ENDING), len(text)):
            for old in self._replaced.get(text[cut:], ()):
                yield text[:cut] + old

    def without_inflected(self, names: Iterable[str]) -> list[str]:
        """Leaves out each name that one before it would match."""
        kept: dict[str, None] = {}
        for name in names:
            if kept.keys().isdisjoint(self.entries_for(name)):
                kept[name] = None
        return list(kept)

    def listed(self, words: Sequence[str], is_listed: Array) -> tuple[Array, Array]:
        """For lists of these words, a row each: the entries that they need, and all the words that those match."""
        if words is not self._words:
            self._words, self._numbers = words, {word: number for number, word in enumerate(words)}
            stems = ((n, self._numbers.get(stem)) for n, word in enumerate(words) for stem in self.entries_for(word))
            self._pairs = np.array([pair for pair in stems if pair[1]], int).reshape(-1, 2).T
        entries, (word, stem) = np.zeros_like(is_listed), self._pairs
        for row, own in zip(entries, is_listed, strict=True):
            kept = self.without_inflected(sorted(compress(words, own.tolist()), key=len))
            row[list(map(self._numbers.__getitem__, kept))] = True
        matches = entries.copy()
        for row, own in zip(matches, entries, strict=True):
            row[word[own[stem]]] = True
        return entries, matches
