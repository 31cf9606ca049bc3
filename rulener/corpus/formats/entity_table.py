"""Results as a table, for CSV, Parquet and data frames: a row for each entity and each fact."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from rulener.corpus.writers import Tagged, spreadsheet_text
from rulener.engine import Engine
from rulener.entity import Entity, Fact, facts_of
from rulener.text.values import written_value

_OWN = ("id", "start", "end", "label", "text", "rule")


@dataclass(frozen=True)
class TableColumns:
    """The header is written first, so these must be known before anything is tagged."""

    page: bool = False
    has_facts: bool = False
    arguments: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    of_entries: tuple[str, ...] = ()
    lists: frozenset[str] = frozenset()
    """The lists whose entries are shown."""

    @classmethod
    def of(cls, engine: Engine, *, page: bool = False) -> "TableColumns":
        """Those of the user's own lists; what a pack keeps in its tables is its own business."""
        rules, packs = engine.rules, Path(engine.source.files.packs_folder).parent
        shipped = (packs / "rules", packs / "gazetteers")
        titles: dict[str, None] = {}
        lists = set()
        for name, names in rules.lists.items():
            has_own_file = not all(any(map(Path(file).is_relative_to, shipped)) for file in names.files)
            if names.pack and not has_own_file and name not in (engine.source.lists or ()):
                continue
            examples = {tuple(row[0]): position for position, row in enumerate(names.columns) if row and row[0][1:]}
            for position in examples.values():
                titles |= dict.fromkeys(names.row(position))
                lists.add(name)
        titles.pop("list", None)
        facts = rules.fact_parts
        arguments = dict.fromkeys(name for parts in facts.values() for name in parts)
        values = rules.value_names.union(*(rule.value_names for rule in rules.rules.values() if rule.fact))
        return cls(page, bool(facts), tuple(arguments), tuple(sorted(values)), tuple(titles), frozenset(lists))

    @property
    def header(self) -> list[str]:
        own = [*_OWN, *["page"] * self.page, *["kind"] * self.has_facts]
        taken = {*own, "page"}
        return [
            *own,
            *(f"arguments.{name}{end}" for name in self.arguments for end in ("", ".start")),
            *(f"values.{name}" for name in self.values),
            *(f"entry.{title}" if str(title).lower() in taken else str(title) for title in self.of_entries),
        ]

    def rows(self, tagged: Iterable[Tagged]) -> Iterator[list[Any]]:
        """A document's facts come after its entities. An empty cell is None."""
        for document, entities in tagged:
            for entity in [*entities, *facts_of(entities)] if self.has_facts else entities:
                row: list[Any] = [document.id, entity.start, entity.end, entity.label, entity.text, entity.rule]
                if self.page:
                    row.append(document.page_at(entity.start))
                if self.has_facts:
                    row += self._fact_cells(entity)
                if self.values:
                    row += map(entity.values.get, self.values)
                if self.of_entries:
                    row += self._entry_cells(entity)
                yield row

    def _fact_cells(self, entity: Entity) -> list[Any]:
        if not isinstance(entity, Fact):
            return ["entity", *[None, None] * len(self.arguments)]
        arguments = map(entity.arguments.get, self.arguments)
        return ["fact", *(cell for one in arguments for cell in ((one.text, one.start) if one else (None, None)))]

    def _entry_cells(self, entity: Entity) -> list[str | None]:
        """Where an entity matched several entries, a cell has the value of each, with `|` between them."""
        entries = [entry for entry in entity.entries if entry["list"] in self.lists]
        cells = ([str(entry[title]) for entry in entries if title in entry] for title in self.of_entries)
        return ["|".join(values) if any(values) else None for values in cells]


def write_csv(tagged: Iterable[Tagged], stream: TextIO, columns: TableColumns, delimiter: str = ",") -> None:
    writer = csv.writer(stream, delimiter=delimiter)
    writer.writerow(map(spreadsheet_text, columns.header))
    for name, start, end, label, text, rule, *rest in columns.rows(tagged):
        writer.writerow([_cell(name), start, end, label, spreadsheet_text(text), rule, *map(_cell, rest)])


def _cell(value: Any) -> str:
    if isinstance(value, int | Decimal):
        return written_value(value)
    return "" if value is None else spreadsheet_text(str(value))
