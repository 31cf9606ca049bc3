"""Finding the rows behind a match of a list."""

from typing import Any

from rulener.cache import Cache
from rulener.entity import Entity
from rulener.language.arithmetic import as_value
from rulener.language.ruleset import NameList
from rulener.matching.gazetteer.index import Index

Origins = dict[str, tuple[Index, dict[str, tuple[Entity, str]]]]
"""For each `seen` list in one phase of one document: its index, and the entity and name behind each spelling."""

_Keys = tuple[list[str], list[str]]  # The fixed and the remembered spellings that a text matches.


def _as_cell(cell: Any) -> Any:
    return as_value(cell.strip() or None if isinstance(cell, str) else cell)


class Gazetteer:
    def __init__(self, names: NameList, index: Index, hit: int) -> None:
        self.names, self.index, self.hit = names, index, hit
        self._exact = Cache[str, list[str]](lambda text: index.exact_entries(text, hit), 2_000)
        self._cells = Cache[str, list[dict[str, Any]]](lambda text: self._cells_of(text, {}), 2_000)

    def rows(self, text: str, origins: Origins) -> list[dict[str, Any]]:
        fixed, seen = self._keys(text, origins)
        if not (fixed or seen):
            return []
        names = self.names
        rows = list(map(names.row, sorted(position for key in fixed for position in names.positions(key))))
        rows += [{"list": names.name, "name": origins[names.name][1][key][1]} for key in seen]
        if len(rows) == 1:
            return rows
        # A name that two sources of a list both have is one row; a table's rows all count.
        return list({row["name"] if len(row) == 2 else number: row for number, row in enumerate(rows)}.values())

    def cells(self, text: str, origins: Origins) -> list[dict[str, Any]]:
        """The rows as expressions read them, first those that are spelt just as the text is."""
        return self._cells_of(text, origins) if self.names.memories else self._cells[text]

    def _cells_of(self, text: str, origins: Origins) -> list[dict[str, Any]]:
        names, (fixed, seen) = self.names, self._keys(text, origins)
        positions = sorted((names.names[at] != text, at) for key in fixed for at in names.positions(key))
        rows = [{title: _as_cell(cell) for title, cell in names.cells(at).items()} for _, at in positions]
        return rows + [{"name": origins[names.name][1][key][1]} for key in seen]

    def antecedents(self, text: str, origins: Origins) -> list[Entity]:
        return [origins[self.names.name][1][key][0] for key in self._keys(text, origins)[1]]

    def is_exact(self, text: str, origins: Origins) -> bool:
        """Whether a text is an entry without a typo."""
        return any(self._exact_keys(text, origins))

    def _exact_keys(self, text: str, origins: Origins) -> _Keys:
        seen = origins.get(self.names.name)
        return self._exact[text] if self.names.names else [], seen[0].exact_entries(text, self.hit) if seen else []

    def _keys(self, text: str, origins: Origins) -> _Keys:
        """A typo gives way to an exact entry."""
        if any(exact := self._exact_keys(text, origins)) or not self.index.is_fuzzy:
            return exact
        seen = origins.get(self.names.name)
        return self.index.near_entries(text, self.hit), seen[0].near_entries(text, self.hit) if seen else []
