"""Excel and OpenDocument workbooks as tables, through python-calamine."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING, Any, NamedTuple

from rulener.errors import InputError, MissingColumnError
from rulener.extras import needs_extra
from rulener.text import binary
from rulener.text.header import HEADER_WITHIN, Row, find_header
from rulener.text.tables import Columns

if TYPE_CHECKING:
    from zipfile import ZipFile

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_CELLS = 50_000_000
_REPEATED = re.compile(rb"[^>]*?-repeated=[\"'](\d{1,18})")
Rows = list[tuple[int, list[Any]]]
"""The rows that are not empty, with their numbers."""


class Sheet(NamedTuple):
    name: str
    is_visible: bool
    rows: Rows


class SheetTable(NamedTuple):
    sheet: str
    columns: Columns
    rows: Rows


def read_sheets(data: bytes, file: str) -> list[Sheet]:
    """The sheets that are not empty, with every cell as text."""
    return with_text(sheet_values(data, file))


def with_text(sheets: list[Sheet]) -> list[Sheet]:
    return [
        sheet._replace(rows=[(line, [*map(as_text, row)]) for line, row in sheet.rows])
        for sheet in sheets
        if sheet.rows
    ]


def sheet_values(data: bytes, file: str) -> list[Sheet]:
    """Every sheet, with numbers and dates as such."""
    with needs_extra("documents", file):
        import python_calamine as calamine

    binary.refuse_encrypted_office(data, file)
    with binary.reading("workbook", file):
        if data.startswith(binary.ZIP):
            _check_sheets(binary.checked_zip(data, file), len(data), file)
        try:
            workbook = calamine.CalamineWorkbook.from_filelike(BytesIO(data))
        except calamine.PasswordError:
            raise binary.encrypted(file) from None
        sheets = []
        for about in workbook.sheets_metadata:
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                cells = enumerate(sheet.to_python(skip_empty_area=False), 1)
                rows = [(number, row) for number, row in cells if row.count("") < len(row)]
                sheets.append(Sheet(about.name, about.visible == calamine.SheetVisibleEnum.Visible, rows))
    return sheets


def tables_in(sheets: list[Sheet], file: str, column: str) -> list[SheetTable]:
    """The visible sheets that have the column, each without its header."""
    tables, first_error = [], None
    for sheet in sheets:
        if not sheet.is_visible:
            continue
        try:
            header = header_of(sheet.rows, file, column)
        except MissingColumnError as error:
            first_error = first_error or error.changed(reason=f"{error.reason} (sheet {sheet.name!r})")
            continue
        columns = Columns(header.cells, column)
        rows = [(number, columns.named(cells)) for number, cells in sheet.rows if number > header.last_line]
        tables.append(SheetTable(sheet.name, columns, rows))
    if not tables:
        raise first_error or MissingColumnError(f"no column {column!r}: the workbook is empty", file)
    return tables


def header_of(rows: Rows, file: str, column: str) -> Row:
    return find_header([list(_top(rows))], file, column)


def _top(rows: Rows) -> Iterator[Row]:
    last = 0
    for number, cells in rows[:HEADER_WITHIN]:
        if number > last + 1:
            yield Row([], "", number - 1)
        yield Row([cell.strip() for cell in cells], "", last := number)


def as_text(cell: object) -> str:
    """A sheet stores 7 as 7.0, and shows 15 digits."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat(" ").removesuffix(" 00:00:00") if isinstance(cell, datetime) else str(cell)


def _check_sheets(archive: "ZipFile", size: int, file: str) -> None:
    """calamine trusts no stated size, writes repeats out, and sets memory aside for each cell up to the furthest."""
    for member in archive.infolist():
        content = archive.read(member)  # fails if it is longer than stated
        if member.filename == "content.xml":
            binary.check_expansion(_written_out(content), size, file)
        elif "worksheets/" in member.filename and _area(content) > MAX_CELLS:
            raise InputError(
                f"a sheet spans more than {MAX_CELLS:,} cells; delete stray cells far from the table", file
            )


def _written_out(content: bytes) -> int:
    """The size of an OpenDocument workbook's filled cells, with their repeats."""
    size = 0
    for row in content.split(b"<table:table-row")[1:]:
        opening, *cells = row.split(b"<table:table-cell")
        size += _times(opening) * sum(_times(cell) * len(cell) for cell in cells if b"value-type" in cell)
    return size


def _times(element: bytes) -> int:
    repeated = _REPEATED.match(element)
    return int(repeated[1]) if repeated else 1


def _area(content: bytes) -> int:
    """How many cells an Excel sheet spans, counting it as at least 26 wide."""
    filled = rb' r="([A-Z]{2,3})\d+"[^>]*+(?<!/)>'
    width = max(map(column_number, set(re.findall(filled, content))), default=26)
    last_cell = content.rfind(b' r="', 0, max(content.rfind(b"v>"), content.rfind(b"is>")))
    row = re.match(rb' r="[A-Z]*(\d{1,9})', content[last_cell : last_cell + 30])
    return width * int(row[1]) if row else 0


@cache
def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
