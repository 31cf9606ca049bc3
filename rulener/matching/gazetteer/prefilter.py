"""Ruling words out by their first letters, before their every ending and beginning is tried against a list."""

from rulener.matching.gazetteer.index import Index
from rulener.text.forms import Fold

_HEAD = 3


class Prefilter:
    """Takes folded words. It may let through more than a list knows by an affix or a typo, but never less."""

    __slots__ = ("_beginnings", "_heads", "_passes_all", "_short_heads")

    def __init__(self, index: Index) -> None:
        affixes = index.affixes
        self._passes_all = affixes.options.any_prefix or affixes.options.fuzzy
        self._beginnings = tuple(affixes.begun_prefixes)
        self._heads: set[str] = set()
        self._short_heads: set[str] = set()
        for key in index.facts_of if affixes.options.suffixes else ():
            stem = affixes.unchanging(key.partition(" ")[0])
            if len(stem) >= _HEAD:
                self._heads.add(stem[:_HEAD])
            else:
                self._short_heads.add(stem)

    def passes(self, word: str) -> bool:
        if self._passes_all or (self._heads and word[:_HEAD] in self._heads):
            return True
        if self._short_heads:
            for length in range(_HEAD):
                if word[:length] in self._short_heads:
                    return True
        return bool(self._beginnings) and word.startswith(self._beginnings)


class FoldedIndexes:
    """The indexes that fold words in the same way. Those with affixes or typos are behind a prefilter."""

    __slots__ = ("_fold", "_indexes", "_prefilters")

    def __init__(self, fold: Fold, indexes: list[Index]) -> None:
        self._fold = None if fold is str else fold
        self._indexes = indexes
        self._prefilters = [Prefilter(index) if index.affixes.is_loose else None for index in indexes]

    def with_facts_of(self, word: str, facts: int) -> int:
        """`facts`, and what a word of letters and digits is to these indexes."""
        folded = word if self._fold is None else self._fold(word)
        for number in range(len(self._indexes)):
            index, prefilter = self._indexes[number], self._prefilters[number]
            if prefilter is not None and prefilter.passes(folded):
                found = index.facts_of_folded(word, folded, True) or None
            else:
                found = index.facts_of.get(folded)
            if found is not None:
                facts = facts | found if facts else found
        return facts


def grouped_by_fold(indexes: list[Index]) -> list[FoldedIndexes]:
    groups: dict[Fold, list[Index]] = {}
    for index in indexes:
        groups.setdefault(index.affixes.fold, []).append(index)
    return [FoldedIndexes(fold, group) for fold, group in groups.items()]
