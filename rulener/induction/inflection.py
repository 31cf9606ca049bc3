"""The endings that names take, in the form that `suffixes` reads: Москва, Москве and Москву give `а>е` and `а>у`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from rulener.induction.table import Array

_SHORTEST_STEM = 4  # shorter ones are shared by chance
_LONGEST_ENDING = 4
_FEWEST_WORDS = 3, 40  # an ending must explain three words, and a fortieth of what the commonest one does


def changes(known: Collection[str], others: Iterable[str]) -> dict[str, dict[str, str]]:
    """The endings that turn many known words into others, commonest first. Each has those others and their sources."""
    by_stem = defaultdict[str, list[str]](list)
    for word in sorted(known):
        for stem, old in _cuts(word, _LONGEST_ENDING - 1):
            by_stem[stem].append(old)
    explains = defaultdict[str, dict[str, str]](dict)
    for word in others:
        for stem, new in _cuts(word, _LONGEST_ENDING):
            for old in by_stem.get(stem, ()):
                if new and old[:1] != new[:1]:
                    explains[f"{old}>{new}" if old else new][word] = stem + old
    fewest = max(_FEWEST_WORDS[0], max(map(len, explains.values()), default=0) // _FEWEST_WORDS[1])
    found, explained = {}, set[str]()
    for ending in sorted(explains, key=lambda one: (-len(explains[one]), len(one), one)):
        if len(own := {word: source for word, source in explains[ending].items() if word not in explained}) >= fewest:
            found[ending] = own
            explained.update(own)
    return found


def _cuts(word: str, longest: int) -> Iterator[tuple[str, str]]:
    for end in range(max(_SHORTEST_STEM, len(word) - longest), len(word) + 1):
        if end == len(word) or (word[end:].isalpha() and word[end:].islower()):
            yield word[:end], word[end:]


class Inflection:
    """What a list matches if it has these endings as its `suffixes`. `name` is that of their list."""

    def __init__(self, name: str, endings: Iterable[str]) -> None:
        self.name, self.endings, self.option = name, sorted(endings), f"suffixes @{name}"
        self._words: Sequence[str] = ()
        self._replaced = defaultdict[str, list[str]](list)
        for old, _, new in (ending.rpartition(">") for ending in self.endings):
            self._replaced[new].append(old)

    def entries_for(self, text: str) -> Iterator[str]:
        """The other entries that would match this text."""
        for cut in range(max(1, len(text) - _LONGEST_ENDING), len(text)):
            for old in self._replaced.get(text[cut:], ()):
                yield text[:cut] + old

    def matched(self, words: Sequence[str], is_listed: Array) -> Array:
        """For lists of these words, a row each: all the words that they match."""
        if words is not self._words:
            self._words, numbers = words, {word: number for number, word in enumerate(words)}
            stems = ((n, numbers.get(stem)) for n, word in enumerate(words) for stem in self.entries_for(word))
            self._pairs = np.array([pair for pair in stems if pair[1]], int).reshape(-1, 2).T
        matches, (word, stem) = is_listed.copy(), self._pairs
        for row, own in zip(matches, is_listed, strict=True):
            row[word[own[stem]]] = True
        return matches
