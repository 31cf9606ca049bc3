"""The entries of a list file: lines, a GATE list, a table or a workbook."""

import json
import re
from collections.abc import Iterable

from rulener.language.ruleset import Columns, NameList
from rulener.text.decoding import decode
from rulener.text.tables import read_table
from rulener.text.workbooks import WORKBOOK_SUFFIXES, Sheet, read_sheets, tables_in

# A GATE list does not name its separator, so it is whichever of the usual ones comes before `feature=`.
_FEATURE = r"([^\W\d][\w.-]*)="
_SEPARATOR_AND_FEATURE = re.compile(rf"([:&|;@]){_FEATURE}")


def text_of_file(data: bytes, file: str) -> str:
    """The text that `Files` keeps. A workbook's is JSON, so that workers and saved pipelines need no extra."""
    return json.dumps(read_sheets(data, file)) if file.lower().endswith(WORKBOOK_SUFFIXES) else decode(data, file)


def entries_of_file(text: str, file: str, column: str | None, target: NameList) -> None:
    """Add the entries of a list file to `target`."""
    if file.lower().endswith(WORKBOOK_SUFFIXES):
        for _, columns, rows in tables_in([Sheet(*sheet) for sheet in json.loads(text)], file, column or "name"):
            stripped = ([cell.strip() for cell in cells] for _, cells in rows)
            _add_rows(columns.header, columns.column, [row for row in stripped if row[columns.column]], target)
    elif column is not None or file.lower().endswith((".csv", ".tsv")):
        table = read_table(text, file, column or "name")
        _add_rows(table.header, table.column, table.rows, target)
    else:
        lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
        if file.lower().endswith(".lst"):
            _add_with_features(lines, target)
        else:
            target.names += lines
            target.columns += [None] * len(lines)


def _add_rows(header: list[str], column: int, rows: list[list[str]], target: NameList) -> None:
    target.names += [cells[column] for cells in rows]
    target.columns += [(header, cells, column) for cells in rows]


def _add_with_features(lines: Iterable[str], target: NameList) -> None:
    for line in lines:
        found = _SEPARATOR_AND_FEATURE.search(line)
        separator = re.escape(found[1]) if found and "\t" not in line else "\t"
        name, *features = map(str.strip, re.split(separator + _FEATURE, line))
        columns: Columns = (["name", *features[::2]], [name, *features[1::2]], 0) if features else None
        if name:
            target.names.append(name)
            target.columns.append(columns)
