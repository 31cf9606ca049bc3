"""Tables as spreadsheets save them: any usual separator, a title above the header, stray spaces, empty rows."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from rulener.errors import InputError
from rulener.text.header import HEADER_WITHIN, Row, column_key, find_header

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_UNCLOSED_QUOTE = 'a quote that opens a cell is not closed at its end; a quote within a cell is written "a ""b"" c"'
DECLARED_SEPARATOR = re.compile(r'"?sep=(.)', re.IGNORECASE)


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


class Columns:
    """A header, without the columns that have no name. `column` is the index of the wanted one."""

    def __init__(self, cells: list[str], column: str) -> None:
        self._named = [index for index, name in enumerate(cells) if name]
        self.header = [cells[index] for index in self._named]
        self.column = [*map(column_key, self.header)].index(column_key(column))

    def find(self, column: str) -> int | None:
        """The index of another column, if the table has it."""
        return next((i for i, name in enumerate(self.header) if column_key(name) == column_key(column)), None)

    def named(self, cells: list[str]) -> list[str]:
        return [cells[index] for index in self._named]


class TableStream(Columns):
    """Finds the header that has `column`, then yields the rows below it, each as long as `header`.

    With `verbatim`, a cell keeps its leading spaces, so that offsets into it hold.
    """

    def __init__(self, lines: Iterable[str], file: str, column: str, *, verbatim: bool = False) -> None:
        lines = iter(lines)
        top = list(islice(lines, HEADER_WITHIN))
        found = find_header(cuts_of(top), file, column)
        super().__init__(found.cells, column)
        self._file, self._width, self._named_width = file, len(found.cells), found.width
        below = chain(top[found.last_line :], lines)
        self.rows = RowReader(below, file, found, found.last_line + 1, skip_spaces=not verbatim or found.is_prose)

    def __iter__(self) -> Iterator[list[str]]:
        width, all_named = self._width, len(self._named) == self._width
        # What follows the wanted column under no name may be the rest of its text.
        nothing_may_follow = width > self._named_width and self.column == len(self.header) - 1
        for cells in self.rows:
            if len(cells) != width or nothing_may_follow:
                cells = self._fitted(cells, self._named_width if nothing_may_follow or len(cells) > width else width)
            yield cells if all_named else self.named(cells)

    def _fitted(self, cells: list[str], most: int) -> list[str]:
        if "".join(cells[most:]).strip():
            reason = f"this row has {len(cells)} cells but the header has {most}"
            advice = f"name every column, and put quotes around a cell with {self.rows.separator!r} in it"
            raise InputError(f"{reason}; {advice}", self._file, self.rows.line)
        return cells[: self._width] + [""] * (self._width - len(cells))


class RowReader:
    """Cuts lines into the cells of rows that are shaped like `header`."""

    def __init__(self, lines: Iterable[str], file: str, header: Row, first_line: int, *, skip_spaces: bool) -> None:
        self._lines, self._file, self._width, self._skip_spaces = iter(lines), file, header.width, skip_spaces
        # A spreadsheet that separates with `;` leaves commas unquoted, so a lone column is never cut.
        self.separator = header.separator if len(header.cells) > 1 else _NO_SEPARATOR
        self.line = first_line
        """Where the latest row starts."""
        self.record: list[str] = []
        """The lines of the latest row."""

    def __iter__(self) -> Iterator[list[str]]:
        record = self.record
        again: deque[str] = deque()

        def remembered() -> Iterator[str]:
            while line := again.popleft() if again else next(self._lines, ""):
                record.append(line)
                yield line

        reader = self._reader(remembered())
        while True:
            try:
                cells = next(reader, None)
                stray_quote = len(record) > 1 and self._are_rows(record)
            except csv.Error:
                cells = self._without_spaces_after_quotes("".join(record))
                stray_quote = cells is None
            if stray_quote:
                # Many programs write tabs and never quote, so there a quote may be plain text, as in `"Big" Joe`.
                cells = record[0].rstrip("\r\n").split(self.separator)
                if self.separator not in "\t|" and (record[0].count('"') % 2 or len(cells) > self._width):
                    raise InputError(_UNCLOSED_QUOTE, self._file, self.line)
                again.extendleft(reversed(record[1:]))
                del record[1:]
                reader = self._reader(remembered())
            if cells is None:
                return
            yield cells
            self.line += len(record)
            record.clear()

    def _reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self._skip_spaces, strict=True)

    def _without_spaces_after_quotes(self, record: str) -> list[str] | None:
        try:
            return next(self._reader([re.sub(rf'" +(?={re.escape(self.separator)}|\r?$)', '"', record)]))
        except csv.Error:
            return None

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether the lines that two quotes bind into one cell are each a row of their own."""
        rows = [line.split(self.separator) for line in lines if not line.isspace()]
        if self.separator == _NO_SEPARATOR or any(len(row) < self._width for row in rows):
            return False
        # Prose has commas too, so with those the rows must also be numbered alike.
        numbering = {re.sub(r"\d+", "0", row[0]) for row in rows}
        return self.separator == "\t" or (len(numbering) == 1 and "0" in numbering.pop())


def cuts_of(top: list[str]) -> list[list[Row]]:
    """The first lines of a file as rows, once for each separator that it may have."""
    csv.field_size_limit(2**31 - 1)  # a cell may hold a whole article
    declared = DECLARED_SEPARATOR.match(top[0]) if top else None
    separators = declared[1] if declared and declared[1] not in '"\r' else _SEPARATORS
    return [_cut(top, separator) for separator in separators]


def _cut(top: list[str], separator: str) -> list[Row]:
    reader = csv.reader(top, delimiter=separator, skipinitialspace=separator != " ")
    return [
        Row([cell.strip() for cell in cells], separator, reader.line_num, f"{separator} " in top[reader.line_num - 1])
        for cells in reader
    ]
