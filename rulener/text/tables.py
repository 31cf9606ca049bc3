"""Tables as spreadsheets save them: any usual separator, a title above the header, stray spaces, empty rows."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from rulener.errors import InputError

_SEPARATORS = ",;\t"
_NO_SEPARATOR = "\x1f"
_HEADER_WITHIN = 50  # lines
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Table:
    """The named columns of a table. Every row is as long as `header`, and has text at `column`."""

    header: list[str]
    column: int
    rows: list[list[str]]


def read_table(text: str, file: str, column: str) -> Table:
    """The rows that have text in `column`, with their cells stripped."""
    stream = TableStream(io.StringIO(text, newline=""), file, column)
    wanted, strip = stream.column, str.strip
    rows = [row for cells in stream if (row := [*map(strip, cells)])[wanted]]
    return Table(stream.header, wanted, rows)


class _Row(NamedTuple):
    """A row near the top of the file, as one separator would cut it."""

    cells: list[str]
    separator: str
    last_line: int

    @property
    def width(self) -> int:
        return max((number for number, cell in enumerate(self.cells, 1) if cell), default=0)


class TableStream:
    """Finds the header that has `column`, then yields the rows below it, each as long as `header`.

    Columns without a name are left out. With `verbatim`, a cell keeps its leading spaces, so that offsets into it hold.
    """

    def __init__(self, lines: Iterable[str], file: str, column: str, *, verbatim: bool = False) -> None:
        csv.field_size_limit(2**31 - 1)  # a cell may hold a whole article
        lines = iter(lines)
        top = list(islice(lines, _HEADER_WITHIN))
        found = _find_header(top, file, column)
        self._file, self._lines = file, chain(top[found.last_line :], lines)
        # A spreadsheet that separates with `;` leaves commas unquoted, so a lone column is never cut.
        self._separator = found.separator if len(found.cells) > 1 else _NO_SEPARATOR
        self._skip_spaces = not verbatim or f"{found.separator} " in top[found.last_line - 1]
        self._width = len(found.cells)
        self._named = [index for index, name in enumerate(found.cells) if name]
        self.header = [found.cells[index] for index in self._named]
        self.column = [*map(_compared, self.header)].index(_compared(column))
        self.line = self._header_line = found.last_line
        """Where the latest row starts."""

    def find(self, column: str) -> int | None:
        """The index of another column, if the table has it."""
        return next((i for i, name in enumerate(self.header) if _compared(name) == _compared(column)), None)

    def __iter__(self) -> Iterator[list[str]]:
        width, all_named = self._width, len(self._named) == self._width
        for cells in self._records():
            if len(cells) != width:
                cells = self._fitted(cells)
            yield cells if all_named else [cells[index] for index in self._named]

    def _records(self) -> Iterator[list[str]]:
        record: list[str] = []
        again: deque[str] = deque()

        def remembered() -> Iterator[str]:
            while line := again.popleft() if again else next(self._lines, ""):
                record.append(line)
                yield line

        reader, next_line = self._reader(remembered()), self._header_line + 1
        while True:
            self.line = next_line
            try:
                cells = next(reader, None)
            except csv.Error:
                cells = self._without_spaces_after_quotes("".join(record))
                if cells is None:  # Many programs write tabs and never quote, so there a quote may be plain text.
                    cells = record[0].rstrip("\r\n").split("\t")
                    again.extendleft(reversed(record[1:]))
                    del record[1:]
                    reader = self._reader(remembered())
            if cells is None:
                return
            next_line += len(record)
            record.clear()
            yield cells

    def _reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=self._skip_spaces, strict=True)

    def _without_spaces_after_quotes(self, record: str) -> list[str] | None:
        try:
            return next(self._reader([re.sub(rf'" +(?={re.escape(self._separator)}|\r?$)', '"', record)]))
        except csv.Error:
            if self._separator == "\t":
                return None
            reason = 'a quote that opens a cell is not closed at its end; a quote within a cell is written "a ""b"" c"'
            raise InputError(reason, self._file, self.line) from None

    def _fitted(self, cells: list[str]) -> list[str]:
        if "".join(cells[self._width :]).strip():
            reason = f"this row has {len(cells)} cells but the header has {self._width}"
            raise InputError(
                f"{reason}; put quotes around a cell with {self._separator!r} in it", self._file, self.line
            )
        return cells[: self._width] + [""] * (self._width - len(cells))


def _compared(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def _find_header(top: list[str], file: str, column: str) -> _Row:
    """The first of the widest rows that name the column: a title may name it too, but is narrower."""
    declared = _DECLARED_SEPARATOR.match(top[0]) if top else None
    separators = declared[1] if declared and declared[1] not in '"\r' else _SEPARATORS
    rows: list[_Row] = []
    for separator in separators:
        reader = csv.reader(top, delimiter=separator, skipinitialspace=separator != " ")
        rows += (_Row([cell.strip() for cell in cells], separator, reader.line_num) for cells in reader)
    rows.sort(key=lambda row: (-row.width, row.last_line, -len(row.cells)))
    for row in rows:
        count = [*map(_compared, row.cells)].count(_compared(column))
        if count > 1:
            raise InputError(f"{count} columns are called {column!r}; rename all but one", file, row.last_line)
        if count and column.strip():
            return row
    raise _missing_column(rows, file, column)


def _missing_column(rows: list[_Row], file: str, column: str) -> InputError:
    from difflib import get_close_matches

    if not rows or not rows[0].width:
        return InputError(f"no column {column!r}: the file is empty", file, 1)
    # Prose cut at its commas can be wider than the header, so the separator is the one that cuts the most rows.
    separator = max(_SEPARATORS, key=lambda s: sum(row.separator == s and row.width > 1 for row in rows))
    header = next((row for row in rows if row.separator == separator), rows[0])
    names = {_compared(cell): cell for cell in header.cells if cell}
    nearest = get_close_matches(_compared(column), names, 1) or [name for name in names if _compared(column) in name]
    listed = ", ".join(repr(name[:40]) for name in islice(names.values(), 12))
    hint = f"did you mean {names[nearest[0]][:40]!r}?" if nearest else f"the header has {listed}"
    return InputError(f"no column {column!r}; {hint}", file, header.last_line)
