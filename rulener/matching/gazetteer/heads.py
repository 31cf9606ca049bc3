"""Ruling words out by their first letters, before their every ending and beginning is tried against a list."""

from rulener.matching.gazetteer.index import Index

_HEAD = 3


class HeadFilter:
    """Takes folded words. It may let through more than a list knows by an affix or a typo, but never less."""

    __slots__ = ("_heads", "_passes_all", "_short_heads")

    def __init__(self, index: Index) -> None:
        affixes = index.affixes
        self._passes_all = affixes.options.any_prefix or affixes.options.fuzzy
        self._heads: set[str] = set()
        short_heads: dict[str, set[str]] = {}
        words = [key for key in index.facts_of if key and " " not in key] if affixes.has_suffixes else []
        stems = {start for word in words for start in affixes.starts_of(word)}
        for stem in (*stems, *affixes.begun_prefixes):
            if len(stem) >= _HEAD:
                self._heads.add(stem[:_HEAD])
            else:
                short_heads.setdefault(stem[:1], set()).add(stem)
        self._short_heads = {initial: tuple(stems) for initial, stems in short_heads.items()}

    def passes(self, word: str) -> bool:
        if self._passes_all or word[:_HEAD] in self._heads:
            return True
        short = self._short_heads.get(word[0]) if word else None
        return short is not None and word.startswith(short)


class FoldedIndexes:
    """The indexes that fold words by the same one of `FOLDS`. Those with affixes or typos are behind a filter."""

    __slots__ = ("_filters", "_indexes", "fold")

    def __init__(self, fold: int, indexes: list[Index]) -> None:
        self.fold = fold
        self._indexes = indexes
        self._filters = [
            HeadFilter(index) if index.affixes.has_prefixes or index.affixes.has_suffixes else None for index in indexes
        ]

    def with_facts_of(self, word: str, folded: str, facts: int) -> int:
        """`facts`, and what a word of letters and digits is to these indexes."""
        for number, index in enumerate(self._indexes):
            heads = self._filters[number]
            if index.is_fuzzy and heads is None:
                found = index.facts_with_typos(folded) or None
            elif heads is not None and heads.passes(folded):
                found = index.facts_of_folded(word, folded, True, True) or None
            else:
                found = index.facts_of.get(folded)
            if found is not None:
                facts = facts | found if facts else found
        return facts


def grouped_by_fold(indexes: list[Index]) -> list[FoldedIndexes]:
    groups: dict[int, list[Index]] = {}
    for index in indexes:
        groups.setdefault(index.affixes.fold_number, []).append(index)
    return [FoldedIndexes(fold, group) for fold, group in groups.items()]
