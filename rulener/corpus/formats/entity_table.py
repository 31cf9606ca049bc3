"""CSV output: a row for each entity."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from rulener.corpus.writers import Tagged, spreadsheet_text
from rulener.engine import Engine
from rulener.entity import Entity
from rulener.text.values import written_value

_OWN = ("id", "start", "end", "label", "text", "rule", "page")


@dataclass(frozen=True)
class ExtraColumns:
    """The header is written first, so these must be known before anything is tagged."""

    page: bool = False
    values: tuple[str, ...] = ()
    of_entries: tuple[str, ...] = ()
    lists: frozenset[str] = frozenset()
    """The lists whose entries are shown."""

    @classmethod
    def of(cls, engine: Engine, *, page: bool = False) -> "ExtraColumns":
        """Those of the user's own lists; what a pack keeps in its tables is its own business."""
        packs = Path(engine.source.files.packs_folder).parent
        shipped = (packs / "rules", packs / "gazetteers")
        titles: dict[str, None] = {}
        lists = set()
        for name, names in engine.rules.lists.items():
            has_own_file = not all(any(map(Path(file).is_relative_to, shipped)) for file in names.files)
            if names.pack and not has_own_file and name not in (engine.source.lists or ()):
                continue
            examples = {tuple(row[0]): position for position, row in enumerate(names.columns) if row and row[0][1:]}
            for position in examples.values():
                titles |= dict.fromkeys(names.row(position))
                lists.add(name)
        titles.pop("list", None)
        return cls(page, tuple(sorted(engine.rules.value_names)), tuple(titles), frozenset(lists))

    @property
    def header(self) -> list[str]:
        of_entries = (f"entry.{title}" if str(title).lower() in _OWN else str(title) for title in self.of_entries)
        return [*["page"] * self.page, *(f"values.{name}" for name in self.values), *map(spreadsheet_text, of_entries)]

    def entry_cells(self, entity: Entity) -> list[str]:
        """Where an entity matched several entries, a cell has the value of each, with `|` between them."""
        entries = [entry for entry in entity.entries if entry["list"] in self.lists]
        cells = ([str(entry[title]) for entry in entries if title in entry] for title in self.of_entries)
        return [spreadsheet_text("|".join(values)) if any(values) else "" for values in cells]


def write_csv(tagged: Iterable[Tagged], stream: TextIO, extra: ExtraColumns) -> None:
    writer = csv.writer(stream)
    writer.writerow([*_OWN[:-1], *extra.header])
    for document, entities in tagged:
        name = spreadsheet_text(document.id) if isinstance(document.id, str) else document.id
        for entity in entities:
            row: list[Any] = [name, entity.start, entity.end, entity.label, spreadsheet_text(entity.text), entity.rule]
            if extra.page:
                row.append(document.page_at(entity.start))
            if extra.values:
                row += map(_cell, map(entity.values.get, extra.values))
            if extra.of_entries:
                row += extra.entry_cells(entity)
            writer.writerow(row)


def _cell(value: Any) -> str:
    if isinstance(value, int | Decimal):
        return written_value(value)
    return "" if value is None else spreadsheet_text(str(value))
