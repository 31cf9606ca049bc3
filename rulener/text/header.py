"""Which row of a table is its header: the first that can be one. A row of data that spells a column's name is not."""

import re
from itertools import islice
from typing import NamedTuple

from rulener.errors import InputError, MissingColumnError

HEADER_WITHIN = 50  # lines
FIGURE = re.compile(r"[-+]?\d[\d.,:/ -]*")


class Row(NamedTuple):
    """A row near the top of a file, as one separator would cut it."""

    cells: list[str]
    separator: str
    last_line: int
    is_prose: bool = False
    """A space follows the separator, as in a sentence."""

    @property
    def width(self) -> int:
        return max((number for number, cell in enumerate(self.cells, 1) if cell), default=0)

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def has_figures(self) -> bool:
        return any(map(FIGURE.fullmatch, self.cells))


def column_key(name: str) -> str:
    """What is compared of a column's name."""
    return " ".join(name.replace("_", " ").casefold().split())


def find_header(cuts: list[list[Row]], file: str, column: str) -> Row:
    """`cuts` has the first rows once for each separator that the table may have."""
    key = column_key(column)
    naming = [row for rows in cuts for row in rows if key and key in map(column_key, row.cells)]
    naming.sort(key=lambda row: (row.last_line, -row.width, -len(row.cells)))
    headers = (row for row in naming if not any(_is_data(row, rows, key) for rows in cuts))
    header = next(headers, None)
    if header is None:
        raise _missing_column([row for rows in cuts for row in rows], file, column)
    if header.filled == 1:  # It may be a title that happens to be the column's name.
        header = next((row for row in headers if row.filled > 1 and not row.is_prose), header)
    if (count := [*map(column_key, header.cells)].count(key)) > 1:
        raise InputError(f"{count} columns are called {column!r}; rename all but one", file, header.last_line)
    return header


def _is_data(candidate: Row, rows: list[Row], key: str) -> bool:
    """Whether the candidate's line, in this way of cutting the file, lies within a table that starts above it."""
    at = next((index for index, row in enumerate(rows) if row.last_line >= candidate.last_line), len(rows) - 1)
    above, own, below = rows[:at], rows[at], [row for row in rows[at + 1 :] if row.filled]
    if own is candidate and own.filled > 1 and any(row.filled for row in above):
        heads_a_table = 2 * sum(len(row.cells) > 1 for row in below) >= len(below) if below else not own.is_prose
        if not heads_a_table:
            return True
    if own.separator != candidate.separator and len(own.cells) == 1 < candidate.filled:
        return False
    as_wide = [
        index
        for index, row in enumerate(above)
        if row.filled > 1 and row.width >= own.width and (own.is_prose or not row.is_prose)
    ]
    if not as_wide or own.has_figures:
        return bool(as_wide)
    # Notes such as `Author,Jo` stand apart from the table, or have figures, which a header seldom has.
    apart = not all(row.filled for row in above[as_wide[-1] :])
    recurs = any(key in map(column_key, row.cells) for row in below)
    return any(not above[index].has_figures for index in as_wide) and (recurs or not apart)


def _missing_column(rows: list[Row], file: str, column: str) -> InputError:
    from difflib import get_close_matches

    rows = sorted(rows, key=lambda row: (-row.width, row.last_line))
    if not rows or not rows[0].width:
        return MissingColumnError(f"no column {column!r}: the file is empty", file, 1)
    # Prose cut at its commas can be wider than the header, so the separator is the one that cuts the most rows.
    separators = dict.fromkeys(row.separator for row in rows)
    separator = max(separators, key=lambda s: sum(row.separator == s and row.width > 1 for row in rows))
    header = next(row for row in rows if row.separator == separator)
    if header.is_prose:
        header = min((row for row in rows if row.separator == separator and row.width), key=lambda row: row.last_line)
    names = {column_key(cell): cell for cell in header.cells if cell}
    nearest = get_close_matches(column_key(column), names, 1) or [name for name in names if column_key(column) in name]
    listed = ", ".join(repr(name[:40]) for name in islice(names.values(), 12))
    hint = f"did you mean {names[nearest[0]][:40]!r}?" if nearest else f"the header has {listed}"
    reason = f"no column {column!r}"
    return MissingColumnError(reason, file, header.last_line, columns=[*names.values()], quoting=f"{reason}; {hint}")
